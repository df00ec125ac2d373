package dev.sluice.examples;

import dev.sluice.sdk.Admission;
import dev.sluice.sdk.Sluice;

/** Code shared by the examples. */
final class ExampleSupport {
    private ExampleSupport() {}

    /** Connects to {@code SLUICE_URL}, by default the local server, with {@code SLUICE_TOKEN}. */
    static Sluice connectClient() {
        String token = System.getenv().getOrDefault("SLUICE_TOKEN", "");
        if (token.isBlank()) {
            System.err.println("Set SLUICE_TOKEN to a token from: ./sluice token create examples --role worker");
            System.exit(2);
        }
        return Sluice.connect(System.getenv().getOrDefault("SLUICE_URL", "http://127.0.0.1:8470"), token);
    }

    /** Enqueues one job a second until the process is stopped. */
    static void enqueueForever(String worker, MailEnqueuer enqueuer) throws Exception {
        System.out.println(
                "Try: ./sluice jobs defer '" + worker + "', and then: ./sluice jobs resume '" + worker + "'");
        for (int number = 1; ; number++) {
            Admission admission = enqueuer.enqueueMail(number);
            if (!admission.accepted()) {
                System.out.println("Did not enqueue mail " + number + ": " + admission.reason());
            }
            Thread.sleep(1_000);
        }
    }

    static void sendMail(int number) {
        System.out.println("Sent mail " + number);
    }

    interface MailEnqueuer {
        Admission enqueueMail(int number) throws Exception;
    }
}
