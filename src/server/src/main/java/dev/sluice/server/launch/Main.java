package dev.sluice.server.launch;

import dev.sluice.server.cli.Cli;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.util.List;

/** Starts the server for {@code serve}. Sends any other command to a running server, without starting Quarkus. */
@QuarkusMain
public final class Main {
    private Main() {}

    public static void main(String... args) {
        List<String> arguments = List.of(args);
        boolean serve = !arguments.isEmpty() && arguments.getFirst().equals("serve");
        System.exit(
                serve
                        ? ServerLauncher.launchServer(arguments.subList(1, args.length))
                        : Cli.runCommand(arguments, System.getenv()));
    }
}
