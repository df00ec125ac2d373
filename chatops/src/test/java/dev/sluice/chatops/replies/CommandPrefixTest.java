package dev.sluice.chatops.replies;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.common.TextUtils;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandPrefixTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "com.acme.Outer$Inner",
                "$(echo x)",
                "`echo x`",
                "a;b",
                "a|b",
                "a&b",
                "<a>",
                "*",
                "(a)",
                "a\\",
                "a\\\"b",
                "it's",
                "'$(echo x)'",
                "a!b",
                "~",
                "{a,b}",
                "#a",
                "_a_",
                "acme inc"
            })
    void shellPassesCommandAsOneArgument(String name, @TempDir Path tempDirectory) throws IOException {
        String command = "jobs defer W --tenant " + TextUtils.quoteArgument(name);

        Process shell = new ProcessBuilder("sh", "-c", new CommandPrefix("printf '[%s]' ", true).formatCommand(command))
                .directory(tempDirectory.toFile())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8)).isEqualTo("[" + command + "]");
    }

    @Test
    void doesNotQuoteShellSafeCommand() {
        assertThat(CommandPrefix.CLI.formatCommand("limit set A::Mail_Job --rate 50/s"))
                .isEqualTo("./sluice limit set A::Mail_Job --rate 50/s");
    }

    @Test
    void quotesOnlyForShell() {
        assertThat(CommandPrefix.NONE.formatCommand("jobs defer Outer$Inner")).isEqualTo("jobs defer Outer$Inner");
    }
}
