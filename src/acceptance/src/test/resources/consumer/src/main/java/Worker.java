import dev.sluice.sdk.Sluice;
import java.time.Duration;
import java.util.List;

public class Worker {
    public static void main(String[] arguments) {
        try (Sluice sluice = Sluice.builder(arguments[0], System.getenv("SLUICE_TOKEN"))
                .startupWait(Duration.ofMinutes(1))
                .connect()) {
            for (String worker : List.of("HeldJob", "FreeJob")) {
                System.out.println(worker + " " + sluice.decide(worker, "1").action());
            }
        }
    }
}
