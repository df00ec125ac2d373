package demo;

/** Simulates a slow job that an operator may need to defer. */
public final class ReportJob {
    private static volatile boolean databaseIsSlow;

    private ReportJob() {}

    public static void setDatabaseIsSlow(boolean slow) {
        databaseIsSlow = slow;
    }

    public static void run() throws InterruptedException {
        Thread.sleep(databaseIsSlow ? 3_000 : 500);
    }
}
