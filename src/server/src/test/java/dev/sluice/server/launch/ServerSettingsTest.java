package dev.sluice.server.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.stores.DatabaseConfig;
import dev.sluice.stores.StartupException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerSettingsTest {
    @Test
    void warnsAboutVariableOfUnknownEnvironment() {
        Map<String, String> environment = Map.of(
                "SLUICE_SIDEKIQ_PROD_URL", "redis://127.0.0.1",
                "SLUICE_SIDEKIQ_STAGING_URL", "redis://127.0.0.1",
                "SLUICE_SLACK_ALERT_CHANNEL_STAGE", "C0123456");

        assertThat(ServerSettings.from(environment).findUnusedVariables(environment))
                .containsExactly(
                        "SLUICE_SIDEKIQ_PROD_URL is ignored: the environments are production, staging (SLUICE_ENVIRONMENTS).",
                        "SLUICE_SLACK_ALERT_CHANNEL_STAGE is ignored: the environments are production, staging (SLUICE_ENVIRONMENTS).");
    }

    @ParameterizedTest
    @CsvSource({"staging, STAGING", "eu-canary, EU_CANARY", "eu_1, EU_1", "a--b, A__B"})
    void bindsPerEnvironmentVariables(String environment, String segment) {
        ServerSettings settings = ServerSettings.from(Map.of(
                "SLUICE_ENVIRONMENTS",
                "production," + environment,
                "SLUICE_SIDEKIQ_" + segment + "_URL",
                "redis://127.0.0.1",
                "SLUICE_SLACK_ALERT_CHANNEL",
                "C0DEFAULT",
                "SLUICE_SLACK_ALERT_CHANNEL_" + segment,
                "C0OVERRIDE"));

        assertThat(settings.queues().sidekiq()).containsOnlyKeys(environment);
        assertThat(settings.slack().alertChannels().findChannel(environment)).contains("C0OVERRIDE");
        assertThat(settings.slack().alertChannels().findChannel("production")).contains("C0DEFAULT");
    }

    @Test
    void acceptsLowerCaseEnvironmentInVariableName() {
        Map<String, String> variables = Map.of("SLUICE_SLACK_ALERT_CHANNEL_staging", "C0OVERRIDE");

        ServerSettings settings = ServerSettings.from(variables);

        assertThat(settings.slack().alertChannels().findChannel("staging")).contains("C0OVERRIDE");
        assertThat(settings.findUnusedVariables(variables)).isEmpty();
    }

    @Test
    void doesNotExpandExpressionsInSecrets() {
        String secret = "a${b}$$c\\,d";

        assertThat(ServerSettings.from(Map.of("SLUICE_SLACK_SIGNING_SECRET", secret))
                        .slack()
                        .signingSecret())
                .isEqualTo(secret);
    }

    @Test
    void defaultsToLoopbackAndEmbeddedStores() {
        ServerSettings settings = ServerSettings.from(Map.of("HOME", "/home/oncall"));

        assertThat(settings.getLocalUrl()).hasToString("http://127.0.0.1:8470");
        assertThat(settings.address().getAddress().isLoopbackAddress()).isTrue();
        assertThat(settings.home().path()).isEqualTo(Path.of("/home/oncall/.sluice"));
        assertThat(settings.environments()).containsExactly("production", "staging");
        assertThat(settings.adminToken()).isEmpty();
        assertThat(settings.database()).isEmpty();
        assertThat(settings.redis()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "HOME",
                "HOST",
                "PORT",
                "ENVIRONMENTS",
                "ADMIN_TOKEN",
                "DATABASE_URL",
                "REDIS_URL",
                "REPLICATED",
                "ALERT_AFTER",
                "ARCHIVE_DAYS",
                "SIDEKIQ_PRODUCTION_URL",
                "SLACK_COMMAND",
                "SLACK_ALERT_CHANNEL_STAGING"
            })
    void treatsBlankVariableAsUnset(String name) {
        assertThat(ServerSettings.from(Map.of("SLUICE_" + name, " \t\n"))).isEqualTo(ServerSettings.from(Map.of()));
    }

    @Test
    void normalizesWhitespaceCaseAndDuplicates() {
        ServerSettings settings = ServerSettings.from(Map.of(
                "HOME", "/home/oncall",
                "SLUICE_HOME", " ~/flags/ ",
                "SLUICE_PORT", " 9000\r",
                "SLUICE_ADMIN_TOKEN", "from-a-file\n",
                "SLUICE_ENVIRONMENTS", "Production, EU-1 ,production,"));

        assertThat(settings.home().path()).isEqualTo(Path.of("/home/oncall/flags"));
        assertThat(settings.address().getPort()).isEqualTo(9000);
        assertThat(settings.adminToken()).contains("from-a-file");
        assertThat(settings.environments()).containsExactly("production", "eu-1");
    }

    @ParameterizedTest
    @CsvSource({"0.0.0.0, http://127.0.0.1:8470", "::1, http://[0:0:0:0:0:0:0:1]:8470"})
    void derivesConnectableLocalUrlFromHost(String host, String url) {
        assertThat(ServerSettings.from(Map.of("SLUICE_HOST", host)).getLocalUrl())
                .hasToString(url);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLUICE_PORT         | 0
            SLUICE_PORT         | 65536
            SLUICE_PORT         | 99999999999
            SLUICE_PORT         | eighty
            SLUICE_REPLICATED   | yes
            SLUICE_HOST         | [not-an-address]
            SLUICE_ENVIRONMENTS | ,
            SLUICE_ENVIRONMENTS | production staging
            SLUICE_ADMIN_TOKEN  | hunter2 hunter2
            SLUICE_DATABASE_URL | postgres://me:hunter2@127.0.0.1/sluice
            SLUICE_DATABASE_URL | jdbc:postgresql://me:hunter2@127.0.0.1/sluice
            SLUICE_DATABASE_URL | jdbc:postgresql://127.0.0.1:port/sluice?password=hunter2
            SLUICE_DATABASE_URL | jdbc:postgresql://127.0.0.1/sluice?password=hunter2%
            SLUICE_DATABASE_URL | jdbc:mysql://127.0.0.1/sluice?password=hunter2
            SLUICE_SLACK_OPERATORS | @alice
            SLUICE_SLACK_BOT_TOKEN | xapp-hunter2
            SLUICE_SLACK_ALERT_CHANNEL_STAGING | two channels
            SLUICE_SIDEKIQ_STAGING_URL | http://:hunter2@127.0.0.1
            SLUICE_ALERT_CLEAR_AFTER | soon
            SLUICE_ARCHIVE_DAYS | 0
            SLUICE_REDIS_URL    | 127.0.0.1:6379
            SLUICE_REDIS_URL    | http://:hunter2@127.0.0.1
            SLUICE_REDIS_URL    | redis://:hunter2 x@127.0.0.1
            SLUICE_REDIS_URL    | redis://:hunter2@127.0.0.1:70000
            SLUICE_REDIS_URL    | redis://:hunter2@127.0.0.1/jobs
            """)
    void errorNamesVariableAndOmitsSecret(String name, String value) {
        assertThatThrownBy(() -> ServerSettings.from(Map.of(name, value)))
                .isInstanceOf(StartupException.class)
                .hasMessageStartingWith(name)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void rejectsShortAdminTokenOnNonLoopbackHost() {
        assertThatThrownBy(() -> ServerSettings.from(Map.of("SLUICE_HOST", "0.0.0.0", "SLUICE_ADMIN_TOKEN", "admin")))
                .hasMessageContaining("at least 16 characters");
    }

    @Property(seed = "1", tries = 200)
    void removesPasswordFromDatabaseUrl(
            @ForAll @CharRange(from = ' ', to = 'ÿ') @StringLength(max = 20) String password, @ForAll boolean first) {
        String parameter = "password=" + URLEncoder.encode(password, UTF_8);
        String base = "jdbc:postgresql://127.0.0.1/sluice?";
        String url = base + (first ? parameter + "&user=me" : "user=me&" + parameter);

        assertThat(ServerSettings.from(Map.of("SLUICE_DATABASE_URL", url)).database())
                .contains(new DatabaseConfig(base + "user=me", "me", password));
    }

    @Property(seed = "1", tries = 300)
    void acceptsOrRejectsArbitraryInputWithOneLineError(@ForAll @StringLength(max = 30) String text) {
        Map.of(
                        "SLUICE_PORT", text,
                        "SLUICE_ENVIRONMENTS", text,
                        "SLUICE_ADMIN_TOKEN", text,
                        "SLUICE_REDIS_URL", "redis://" + text,
                        "SLUICE_DATABASE_URL", "jdbc:postgresql://" + text)
                .forEach((name, value) -> {
                    try {
                        ServerSettings.from(Map.of(name, value));
                    } catch (StartupException exception) {
                        assertThat(exception.getMessage()).startsWith(name).hasLineCount(1);
                    }
                });
    }
}
