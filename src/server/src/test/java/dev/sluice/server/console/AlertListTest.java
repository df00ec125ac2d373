package dev.sluice.server.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.control.alerts.Alert;
import io.quarkus.qute.Engine;
import io.quarkus.qute.ReflectionValueResolver;
import io.quarkus.qute.TemplateLocator;
import io.quarkus.qute.Variant;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertListTest {
    /** The members of a viewer's page context that the template reads. */
    public record Viewer(boolean canChange) {
        public String getDetailUrl(String page, String name) {
            return page + "/" + name;
        }
    }

    private record ClasspathTemplate(String name) implements TemplateLocator.TemplateLocation {
        @Override
        public Reader read() {
            return new InputStreamReader(
                    AlertListTest.class.getResourceAsStream("/templates/" + name + ".html"), UTF_8);
        }

        @Override
        public Optional<Variant> getVariant() {
            return Optional.empty();
        }
    }

    @ParameterizedTest
    @CsvSource({"queue-size, true", "queue-latency, true", "diversion-unread, true", "store-unreachable, false"})
    void linksToQueueOnlyForQueueAlerts(String kind, boolean linked) {
        Alert alert =
                new Alert(kind + ":redis", kind, "redis", "production", "", List.of(), null, Instant.EPOCH, null, null);

        String html = Engine.builder()
                .addDefaults()
                .addValueResolver(new ReflectionValueResolver())
                .strictRendering(false) // The extension methods exist only in a Quarkus build.
                .addLocator(name -> Optional.of(new ClasspathTemplate(name)))
                .build()
                .getTemplate("partials/alerts")
                .render(Map.of("alerts", List.of(alert), "showDiagnosis", true, "context", new Viewer(false)));

        assertThat(html.contains("queue/redis")).isEqualTo(linked);
    }
}
