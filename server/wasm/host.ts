// What model/compiled.ts provides. The reader walks through plain data in JavaScript, and stands at one value of it.

/** Each of these two returns false for a `null`. */
export declare function enterField(name: string, length: i32): bool;
export declare function enterItem(index: i32): bool;
/** Enters a list of the fields of the form's `Spelling`. */
export declare function enterSpelling(form: string, length: i32): void;
/** From a list of strings, enters them as the lines of one. */
export declare function enterJoined(): void;
export declare function leave(): void;
export declare function readNumber(): f64;
export declare function readLength(): i32;
export declare function readCells(address: usize): void;
export declare function readText(address: usize): void;

export declare function mayFollow(code: i32, nextCode: i32): bool;
export declare function kindOf(code: i32): i32;
