// Large libraries that few runs need. Each is a bundle of its own, so that the other runs do not wait for it to be parsed.
/* eslint-disable @typescript-eslint/no-require-imports */

export function iconv(): typeof import("iconv-lite") {
  return require("iconv-lite");
}

export function re2js(): typeof import("re2js") {
  return require("re2js");
}
