// Copies plain data in from JavaScript. The build makes each field of engine/tables.ts call `field` for its value.
import {
  enterField,
  enterItem,
  enterJoined,
  leave,
  readCells,
  readLength,
  readNumber,
  readText,
} from "./host";

export function field<T>(name: string): T {
  return entered<T>(enterField(name, name.length));
}

export function item<T>(index: i32): T {
  return entered<T>(enterItem(index));
}

function entered<T>(isPresent: bool): T {
  if (!isReference<T>()) return done(<T>readNumber());
  else return done(isPresent ? read<NonNullable<T>>() : changetype<T>(0));
}

function read<T>(): T {
  if (isString<T>()) {
    const address = __new(2 * readLength(), idof<string>());
    readText(address);
    return changetype<T>(address);
  } else if (isArray<T>()) {
    if (isString<valueof<T>>()) return readStrings();
    else return readList<valueof<T>>();
  } else if (isManaged<T>()) {
    return instantiate<T>();
  } else {
    const cells = instantiate<T>(readLength());
    readCells(changetype<usize>(cells));
    return cells;
  }
}

function readList<T>(): T[] {
  const list = new Array<T>(readLength());
  for (let index = 0; index < list.length; index++) list[index] = item<T>(index);
  return list;
}

/** One at a time, a lexicon's keys would take as long as the rest of the model. No key or tag holds a line break. */
function readStrings(): string[] {
  enterJoined();
  return done(read<string>()).split("\n");
}

function done<T>(value: T): T {
  leave();
  return value;
}
