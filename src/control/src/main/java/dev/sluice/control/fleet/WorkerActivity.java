package dev.sluice.control.fleet;

/** The job outcomes of one worker over the last five minutes, summed over all processes. */
public record WorkerActivity(String worker, long succeeded, long failed, double meanDurationMillis) {}
