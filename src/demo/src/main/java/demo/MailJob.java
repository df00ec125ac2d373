package demo;

/** Simulates a fast job that must keep running. */
public final class MailJob {
    private MailJob() {}

    public static void run() throws InterruptedException {
        Thread.sleep(10);
    }
}
