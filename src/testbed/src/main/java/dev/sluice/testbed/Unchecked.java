package dev.sluice.testbed;

import java.util.concurrent.Callable;

/** Wraps checked exceptions in IllegalStateException, so that a call fits in a lambda or an assertion. */
public final class Unchecked {
    private Unchecked() {}

    public interface ThrowingRunnable {
        void run() throws Exception;
    }

    public static <T> T get(Callable<T> call) {
        try {
            return call.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    public static void run(ThrowingRunnable action) {
        get(() -> {
            action.run();
            return true;
        });
    }
}
