package dev.sluice.testbed.scenarios;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The job starts and ends that one worker process has logged, read incrementally. */
final class RunJournal {
    private final Path file;
    private final List<JobRun> ended = new ArrayList<>();
    private final Map<Integer, Long> startedMicros = new HashMap<>();
    private long readBytes;
    private long killedMicros = Long.MAX_VALUE;

    RunJournal(Path file) {
        this.file = file;
    }

    /** Returns the wall-clock time, which all processes share, in epoch microseconds. */
    static long getCurrentMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    static String formatEntry(boolean start, int number) {
        // Avoids string concatenation with +, whose first use takes tens of milliseconds that would count as job
        // duration.
        return String.join(" ", start ? "+" : "-", Integer.toString(number), Long.toString(getCurrentMicros()))
                .concat("\n");
    }

    /** Sets {@code atMicros} as the end time of the unfinished runs. */
    void markKilled(long atMicros) {
        killedMicros = atMicros;
    }

    List<JobRun> listRuns() {
        readNewEntries();
        List<JobRun> all = new ArrayList<>(ended);
        startedMicros.forEach((number, start) -> all.add(new JobRun(number, start, killedMicros, false)));
        return all;
    }

    private void readNewEntries() {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            byte[] bytes = new byte[(int) (in.length() - readBytes)];
            in.seek(readBytes);
            in.readFully(bytes);
            String text = new String(bytes, US_ASCII);
            String completeLines = text.substring(0, text.lastIndexOf('\n') + 1);
            completeLines.lines().map(line -> line.split(" ", -1)).forEach(this::applyEntry);
            readBytes += completeLines.length();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void applyEntry(String[] fields) {
        int number = Integer.parseInt(fields[1]);
        long micros = Long.parseLong(fields[2]);
        if (fields[0].equals("+")) {
            startedMicros.put(number, micros);
        } else {
            Long start = startedMicros.remove(number);
            ended.add(new JobRun(number, start == null ? micros : start, micros, true));
        }
    }
}
