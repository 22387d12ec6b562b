// Runs four jobs through a queue on the given port, and prints how each ended.
import { Queue, QueueEvents, Worker } from "bullmq";

setTimeout(() => process.exit(1), 60_000).unref();
const options = { connection: { host: "127.0.0.1", port: Number(process.argv[2]) } };
const DELAY_MS = 150;

const queue = new Queue("jobs", options);
const events = new QueueEvents("jobs", options);
const worker = new Worker(
  "jobs",
  async (job) => {
    if (job.attemptsMade < job.data.failures) throw new Error("not yet");
    return job.name === "delayed" && Date.now() - job.timestamp >= DELAY_MS ? ", after its delay" : "";
  },
  options,
);
await events.waitUntilReady();

const backoff = { type: "fixed", delay: 20 };
const jobs = await queue.addBulk([
  { name: "plain", data: { failures: 0 } },
  { name: "delayed", data: { failures: 0 }, opts: { delay: DELAY_MS } },
  { name: "flaky", data: { failures: 2 }, opts: { attempts: 3, backoff } },
  { name: "hopeless", data: { failures: 9 }, opts: { attempts: 2, backoff } },
]);
for (const { id, name } of jobs) {
  const remark = await (await queue.getJob(id)).waitUntilFinished(events).catch(() => "");
  const job = await queue.getJob(id);
  console.log(`${name} ${await job.getState()} in attempt ${job.attemptsMade}${remark}`);
}
const counts = await queue.getJobCounts("completed", "failed");
console.log(`completed=${counts.completed} failed=${counts.failed}`);
await Promise.all([worker.close(), events.close(), queue.close()]);
