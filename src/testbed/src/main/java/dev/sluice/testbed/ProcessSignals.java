package dev.sluice.testbed;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Suspends and resumes processes. Their connections stay open without responding, as when a host hangs. */
public final class ProcessSignals {
    private ProcessSignals() {}

    public static void suspend(List<ProcessHandle> processes) {
        sendSignal("-STOP", processes);
    }

    public static void resume(List<ProcessHandle> processes) {
        sendSignal("-CONT", processes);
    }

    private static void sendSignal(String signal, List<ProcessHandle> processes) {
        // Uses the shell's built-in kill, since a minimal system may have no kill binary.
        List<String> command = new ArrayList<>(List.of("sh", "-c", "kill \"$@\"", "sh", signal));
        processes.forEach(process -> command.add(Long.toString(process.pid())));
        new ChildProcess(command, Map.of()).awaitExit();
    }
}
