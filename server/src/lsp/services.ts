import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { CancellationToken, WorkDoneProgressParams } from "vscode-languageserver";
import { InputError } from "../errors.js";
import { TaskRunner } from "../platform/worker-thread.js";
import { editProject } from "../project/edits.js";
import { pathOf } from "../project/open-file.js";
import { claims, type Project, readOptionsFor } from "../project/project.js";
import type { Source } from "../project/source.js";
import { PROJECT_FILE, Requests } from "../protocol.js";
import type { ReviewBatch } from "../services/review.js";
import type { Progress } from "../services/train.js";
import { needed } from "./features.js";
import type { Session } from "./session.js";

/** The requests about many files. Each runs in a worker of its own, which cancelling ends. */
export function serveJobs(session: Session): void {
  const { files, workspace } = session;
  const progressOf = ({ workDoneToken }: WorkDoneProgressParams): Progress => {
    const reporter = session.connection.window.attachWorkDoneProgress(workDoneToken);
    return (share) => reporter.report(100 * share);
  };
  const projectOf = (uri: string): Project | undefined => {
    const path = pathOf(uri);
    return workspace.projects.around(path && dirname(path)).project;
  };
  const sourceOf = (uri: string): Source => {
    const path = pathOf(uri) ?? uri;
    return files.get(uri)?.source ?? { path, options: readOptionsFor(projectOf(uri), path) };
  };

  session.onRequest(Requests.train, ({ uris, out, ...rest }, cancel) => {
    const job = { sources: uris.map(sourceOf), out, tags: projectOf(uris[0])?.tags };
    return inWorker(cancel, (runner) => runner.run("train", job, progressOf(rest)));
  });

  session.onRequest(Requests.evaluate, ({ uris, folds, ...rest }, cancel) => {
    const { loss, lambda } = workspace.settings;
    const sources = uris.map(sourceOf);
    const subject = folds ?? {
      project: projectOf(uris[0]),
      fallback: workspace.settingPath(pathOf(uris[0])),
    };
    const title = sources.map(({ path }) => basename(path)).join(", ") + (folds ? ` (${folds} folds)` : "");
    return inWorker(cancel, async (runner) => {
      const evaluation = await runner.run("evaluate", { sources, loss, lambda, subject }, progressOf(rest));
      return { html: await runner.run("report", { evaluation, title }) };
    });
  });

  session.onRequest(Requests.export, async ({ uri, out, output, confirmedOnly }, cancel) => {
    needed(await session.analysisOf(uri));
    const file = files.get(uri)!;
    if (file.path === resolve(out))
      throw new InputError("The export would replace the file that it is made from.");
    const model = needed(workspace.modelOf(file)?.model).pack();
    const { loss, lambda } = workspace.settings;
    const job = { source: file.source, model, out, options: { loss, lambda, output, confirmedOnly } };
    return inWorker(cancel, (runner) => runner.run("export", job));
  });

  session.onRequest(Requests.review, ({ uris }, cancel) => {
    const groupOf = (uri: string): string =>
      JSON.stringify([projectOf(uri)?.path, workspace.settingPath(pathOf(uri))]);
    const batches = new Map<string, ReviewBatch>();
    for (const [uri, file] of files) {
      const { model, learntFrom } = workspace.modelOf(file) ?? {};
      if (model && learntFrom)
        batches.set(groupOf(uri), { model: { packed: model.pack(), learntFrom }, files: [] });
    }
    for (const uri of new Set([...files.keys(), ...uris])) {
      const batch = batches.get(groupOf(uri)) ?? { model: workspace.settingPath(pathOf(uri)), files: [] };
      batch.files.push({ uri, source: sourceOf(uri) });
      batches.set(groupOf(uri), batch);
    }
    return inWorker(cancel, (runner) =>
      runner.run("review", { batches: [...batches.values()], settings: workspace.settings }),
    );
  });

  session.onRequest(Requests.claims, ({ uris }) =>
    uris.filter((uri) => claims(projectOf(uri), pathOf(uri) ?? uri)),
  );

  session.onRequest(Requests.remember, async ({ uri, layout, model }) => {
    const file = pathOf(uri);
    if (file === undefined)
      throw new InputError("Save the file first, so that it has a folder for tagsure.json.");
    const path = projectOf(uri)?.path ?? join(workspace.folderOf(file), PROJECT_FILE);
    const fromProject = (target: string): string => relative(dirname(path), target).split(sep).join("/");
    const glob = fromProject(file).replace(/[*?()[\]{}!+@|]/g, "\\$&");
    await editProject(path, () =>
      model === undefined
        ? [[["files", glob.includes("/") ? glob : `./${glob}`], layout]]
        : [[["model"], model === resolve(model) ? fromProject(model) : model]],
    );
    workspace.poll();
    return null;
  });
}

async function inWorker<T>(cancel: CancellationToken, job: (runner: TaskRunner) => Promise<T>): Promise<T> {
  const runner = new TaskRunner();
  const listener = cancel.onCancellationRequested(() => runner.stop());
  try {
    return await job(runner);
  } finally {
    listener.dispose();
    runner.stop();
  }
}
