package dev.sluice.acceptance.helm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.Unchecked;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The manifests that Helm renders, parsed into the Kubernetes API's types. */
record RenderedChart(List<HasMetadata> manifests) {
    static final String MINIMAL = buildValuesOption("minimal");
    static final String EVERYTHING = buildValuesOption("everything");

    static RenderedChart render(String... options) {
        ChildProcess.ExitResult exit = runTemplate(options);
        assertThat(exit.code()).as(exit.stderr()).isZero();
        return parse(exit.stdout());
    }

    static RenderedChart parse(String yaml) {
        KubernetesSerialization serialization = new KubernetesSerialization();
        return new RenderedChart(Stream.of(yaml.split("(?m)^---$"))
                .filter(document -> !document.isBlank())
                .<HasMetadata>map(serialization::unmarshal)
                .toList());
    }

    static ChildProcess.ExitResult runTemplate(String... options) {
        return runHelm(List.of("template", "--namespace=jobs", "flags"), options);
    }

    static ChildProcess.ExitResult runHelm(List<String> command, String... options) {
        List<String> arguments = new ArrayList<>(List.of("helm"));
        arguments.addAll(command);
        arguments.add(Checkout.resolve("helm").toString());
        arguments.addAll(List.of(options));
        return new ChildProcess(arguments, Map.of()).awaitExit();
    }

    <M extends HasMetadata> M findManifest(Class<M> kind) {
        return manifests.stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .findAny()
                .orElseThrow();
    }

    /** Returns the fields that no Kubernetes type declares, which the model stores as additional properties. */
    List<String> findUnknownFields() {
        return findUnknownFields(manifests).toList();
    }

    private static Stream<String> findUnknownFields(Object value) {
        if (value instanceof Collection<?> items) {
            return items.stream().flatMap(RenderedChart::findUnknownFields);
        }
        if (value == null || !value.getClass().getName().startsWith("io.fabric8.")) {
            return Stream.empty();
        }
        return Stream.of(value.getClass().getMethods())
                .filter(method -> method.getName().startsWith("get") && method.getParameterCount() == 0)
                .flatMap(getter -> {
                    Object field = Unchecked.get(() -> getter.invoke(value));
                    return getter.getName().equals("getAdditionalProperties")
                            ? ((Map<?, ?>) field).keySet().stream().map(String::valueOf)
                            : findUnknownFields(field);
                });
    }

    private static String buildValuesOption(String name) {
        return "--values=" + Checkout.resolve("src/acceptance/src/test/resources/helm/" + name + ".yaml");
    }
}
