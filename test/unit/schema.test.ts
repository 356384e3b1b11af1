import { toJsonSchema } from "@valibot/to-json-schema";
import { expect, test } from "vitest";
import { ProjectSchema } from "../../server/src/project/schema.js";

// `npx vitest run schema --update` writes the file again.
test("the JSON schema of tagsure.json says what the reader accepts", async () => {
  const schema = {
    title: "tagsure.json",
    allowComments: true,
    allowTrailingCommas: true,
    ...toJsonSchema(ProjectSchema),
  };
  await expect(`${JSON.stringify(schema, undefined, 2)}\n`).toMatchFileSnapshot(
    "../../schemas/tagsure.schema.json",
  );
});
