// Makes a language server answer late. workbench.mjs loads it into the installed copy of the server, and
// `answerLate` writes the delay to a file. Messages keep their order, and a new delay holds for waiting ones too.
const { readFileSync } = require("node:fs");

module.exports = (delayPath) => {
  const send = process.send.bind(process);
  const waiting = [];
  let timer;
  const flush = () => {
    clearTimeout(timer);
    const delay = Number(readFileSync(delayPath, "utf8"));
    while (waiting.length > 0 && Date.now() - waiting[0].at >= delay) send(waiting.shift().message);
    if (waiting.length > 0) timer = setTimeout(flush, 5);
  };
  process.send = (message, ...rest) => {
    waiting.push({ message, at: Date.now() });
    flush();
    rest.find((argument) => typeof argument === "function")?.(null);
    return true;
  };
};
