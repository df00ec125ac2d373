// Prints what GitLab's own npm client gets from the four metrics calls.
import { Gitlab } from '@gitbeaker/rest';

const metrics = new Gitlab({ host: process.env.HOST, token: process.env.TOKEN }).SidekiqMetrics;
console.log(JSON.stringify({
  queue: await metrics.queueMetrics(),
  process: await metrics.processMetrics(),
  stats: await metrics.jobStats(),
  compound: await metrics.compoundMetrics(),
}));
