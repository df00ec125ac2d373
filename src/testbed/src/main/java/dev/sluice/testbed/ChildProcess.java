package dev.sluice.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A process that a test started. It does not inherit the developer's {@code SLUICE_} environment variables. */
public final class ChildProcess implements AutoCloseable {
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** The exit code and output of a terminated process. */
    public record ExitResult(int code, String stdout, String stderr) {
        /** Returns this result, or throws {@link AssertionError} if {@code code} is not 0. */
        public ExitResult requireSuccess() {
            if (code != 0) {
                throw new AssertionError("The process exited with code " + code + ":\n" + stdout + stderr);
            }
            return this;
        }
    }

    private final Path stdoutFile = Unchecked.get(() -> Files.createTempFile("sluice-test-", ".out"));
    private final Path stderrFile = Unchecked.get(() -> Files.createTempFile("sluice-test-", ".err"));
    private final Process process;

    public ChildProcess(List<String> command, Map<String, String> environment) {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(stdoutFile.toFile()).redirectError(stderrFile.toFile());
        // A JVM reports options from its environment on standard error, which tests assert on.
        builder.environment().keySet().removeIf(name -> name.startsWith("SLUICE_") || name.matches(".*JAVA.*_OPTIONS"));
        builder.environment().putAll(environment);
        process = Unchecked.get(builder::start);
    }

    /** Starts {@code mainClass} on this JVM's class path. */
    public static ChildProcess startJava(Class<?> mainClass, Map<String, String> environment) {
        return startJava(System.getProperty("java.class.path"), List.of(), mainClass.getName(), environment);
    }

    /**
     * Starts {@code mainClass} with the SDK intervals of this JVM, and with options that suit a short-lived process.
     */
    public static ChildProcess startJava(
            String classPath, List<String> jvmOptions, String mainClass, Map<String, String> environment) {
        List<String> command =
                new ArrayList<>(List.of(JAVA, "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx256m"));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("sluice.internal."))
                .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", classPath, mainClass));
        return new ChildProcess(command, environment);
    }

    /** Starts {@code ./sluice} with {@code arguments}. */
    public static ChildProcess startLauncher(Map<String, String> environment, String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(Checkout.resolve("sluice").toString()));
        command.addAll(List.of(arguments));
        return new ChildProcess(command, environment);
    }

    public ProcessHandle getHandle() {
        return process.toHandle();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Returns the standard output so far, followed by the standard error. */
    public String getLog() {
        return readFile(stdoutFile) + readFile(stderrFile);
    }

    /** Waits for the process to exit, and deletes its output files. */
    public ExitResult awaitExit() {
        try {
            if (!awaitTermination()) {
                throw new AssertionError("The process did not exit within the timeout:\n" + getLog());
            }
            return new ExitResult(process.exitValue(), readFile(stdoutFile), readFile(stderrFile));
        } finally {
            close();
        }
    }

    /** Sends SIGKILL and waits for the process to exit. */
    public void kill() {
        getHandle().destroyForcibly();
        // onExit tracks the process id, which another process may reuse after this one has exited.
        Unchecked.run(process::waitFor);
    }

    /** Sends SIGTERM and waits for the process to exit. The log stays readable. */
    public void stop() {
        getHandle().destroy();
        if (!awaitTermination()) {
            kill();
        }
    }

    @Override
    public void close() {
        stop();
        Unchecked.run(() -> {
            Files.deleteIfExists(stdoutFile);
            Files.deleteIfExists(stderrFile);
        });
    }

    private boolean awaitTermination() {
        return Unchecked.get(() -> process.waitFor(Polling.TIMEOUT.toSeconds(), TimeUnit.SECONDS));
    }

    private static String readFile(Path file) {
        return Unchecked.get(() -> new String(Files.readAllBytes(file), UTF_8));
    }
}
