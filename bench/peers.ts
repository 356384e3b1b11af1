export { peersPython } from "../scripts/tools.cjs";
