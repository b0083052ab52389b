import path from "node:path";

export const extension = path.dirname(import.meta.dirname);
export const repository = path.join(extension, "..", "..");

/** The package contains a native server, so it is specific to this platform. */
export const target = `${process.platform}-${process.arch}`;
export const vsix = path.join(extension, `faultsmith-${target}.vsix`);
