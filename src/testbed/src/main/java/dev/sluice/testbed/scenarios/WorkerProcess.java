package dev.sluice.testbed.scenarios;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.sdk.Sluice;
import dev.sluice.testbed.engines.ClientConfig;
import dev.sluice.testbed.engines.EngineFixture;
import dev.sluice.testbed.engines.EngineType;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** One process of a {@link WorkerFleet}. Each job logs its start and end unbuffered, so a kill loses no entry. */
public final class WorkerProcess {
    private WorkerProcess() {}

    public static void main(String[] arguments) throws IOException {
        Path journal = Path.of(System.getenv("SCENARIO_JOURNAL"));
        long jobMillis = Long.parseLong(System.getenv("SCENARIO_JOB_MILLIS"));
        OutputStream out = new FileOutputStream(journal.toFile(), true);
        Sluice sluice = ClientConfig.fromEnvironment().connect();
        EngineType.valueOf(System.getenv("SCENARIO_ENGINE"))
                .startWorker(System.getenv("SCENARIO_ADDRESS"), sluice, number -> {
                    writeEntry(out, RunJournal.formatEntry(true, number));
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(jobMillis));
                    writeEntry(out, RunJournal.formatEntry(false, number));
                });
        System.out.println(EngineFixture.READY_MESSAGE);
        // Standard input closes when the parent process exits, even if it is killed.
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    private static void writeEntry(OutputStream out, String line) {
        try {
            out.write(line.getBytes(US_ASCII));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
