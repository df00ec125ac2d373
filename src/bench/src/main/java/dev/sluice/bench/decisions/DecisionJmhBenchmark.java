package dev.sluice.bench.decisions;

import dev.sluice.core.Action;
import java.nio.file.Path;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.ThreadParams;

/**
 * The code that JMH measures. Each benchmark case runs in its own JVM, so the JIT profile covers one library and one
 * workload.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH injects the parameters and calls the setup methods.
public class DecisionJmhBenchmark {
    /** The number of job ids: a power of two, large enough that the branch predictor cannot learn the decisions. */
    private static final int JOB_IDS = 1 << 14;

    private String[] jobIds;
    private JobDecisionFunction decider;
    private int nextIndex;

    /** The state that all threads of a benchmark case share. */
    @State(Scope.Benchmark)
    public static class SharedState {
        @Param
        public LibraryType contender;

        @Param
        public DecisionWorkload load;

        @Param("")
        public String serverUrl;

        @Param("")
        public String token;

        @Param("")
        public String tempDirectory;

        private FlagLibrary library;

        @Setup
        public void openLibrary() throws Exception {
            library = contender.openLibrary(serverUrl, token, Path.of(tempDirectory));
        }

        @TearDown
        public void closeLibrary() {
            library.close();
        }
    }

    @Setup
    public void prepareThread(SharedState shared, ThreadParams thread) {
        Random random = new Random(thread.getThreadIndex());
        jobIds = Stream.generate(() -> new UUID(random.nextLong(), random.nextLong()).toString())
                .limit(JOB_IDS)
                .toArray(String[]::new);
        decider = shared.library.createDecisionFunction(shared.load, thread.getThreadIndex());
        shared.load.verifyResults(decider, jobIds);
    }

    @Benchmark
    public Action decideJob() {
        return decider.decideJob(jobIds[nextIndex++ & (JOB_IDS - 1)]);
    }
}
