package dev.sluice.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jobrunr.jobs.states.StateName;

/** A running {@link JobRunrMain} process, and its counts of job state changes by job class. */
final class JobRunrProcess {
    private final String name;
    private final Process process;
    private final Map<String, Long> counts = new ConcurrentHashMap<>();

    private JobRunrProcess(String name, Process process) {
        this.name = name;
        this.process = process;
    }

    static JobRunrProcess startProcess(String name, Path directory, Map<String, String> settings) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx128m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        JobRunrMain.class.getName(),
                        name,
                        directory.toString())
                .redirectError(directory.resolve(name + ".log").toFile());
        builder.environment().putAll(settings);
        JobRunrProcess started = new JobRunrProcess(name, builder.start());
        Thread.ofPlatform().name(name).daemon().start(started::countLines);
        return started;
    }

    String getDisplayName() {
        return process.isAlive() ? name : name + " (ended)";
    }

    boolean isStarting() {
        return process.isAlive() && !counts.containsKey(JobRunrMain.READY);
    }

    long getCount(String jobClass, StateName state) {
        return counts.getOrDefault(jobClass + " " + state, 0L);
    }

    void killProcess() throws InterruptedException {
        process.toHandle().destroyForcibly();
        process.waitFor();
    }

    private void countLines() {
        process.inputReader(UTF_8).lines().forEach(line -> counts.merge(line, 1L, Long::sum));
    }
}
