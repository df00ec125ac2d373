package dev.sluice.acceptance.helm;

import static dev.sluice.testbed.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.stores.PrivateFiles;
import dev.sluice.testbed.ApiClient;
import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import dev.sluice.testbed.PortAllocator;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.SecretProjection;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs a rendered pod without a container engine, from the files and command of the Dockerfile's last stage and the
 * pod's settings and secrets. A temporary directory replaces the container's root directory, and a free port replaces
 * the container port.
 */
final class SimulatedPod implements AutoCloseable {
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"");

    private final Path root = Files.createTempDirectory("sluice-pod-").toRealPath();
    private final Map<String, String> settings = new HashMap<>();
    private final List<String> entrypoint = new ArrayList<>();
    private final List<String> arguments = new ArrayList<>();
    private final Container container;
    private final ChildProcess server;

    /** Starts the pod, with the secrets under keys such as {@code sluice/admin-token}. */
    SimulatedPod(PodSpec spec, Map<String, String> secrets) throws IOException {
        container = spec.getContainers().get(0);
        for (String line : Files.readAllLines(Checkout.resolve("Dockerfile"))) {
            applyDockerfileLine(line);
        }
        mountSecrets(spec, secrets);
        for (EnvVar setting : container.getEnv()) {
            SecretKeySelector reference = setting.getValueFrom() == null
                    ? null
                    : setting.getValueFrom().getSecretKeyRef();
            settings.put(
                    setting.getName(),
                    reference == null
                            ? resolveInRoot(setting.getValue())
                            : secrets.get(reference.getName() + "/" + reference.getKey()));
        }
        assertThat(settings.put("SLUICE_PORT", Integer.toString(PortAllocator.allocatePort())))
                .isEqualTo(container.getPorts().get(0).getContainerPort().toString());
        server = startProcess(arguments);
    }

    ChildProcess getServerProcess() {
        return server;
    }

    ApiClient createApi() {
        return new ApiClient(URI.create("http://127.0.0.1:" + settings.get("SLUICE_PORT")), Map.of());
    }

    void awaitProbes() {
        await("the server starts")
                .until(() -> !server.isAlive() || server.getLog().contains("Sluice is ready"));
        assertThat(server.getLog()).contains("Sluice is ready");
        for (Probe probe :
                List.of(container.getStartupProbe(), container.getReadinessProbe(), container.getLivenessProbe())) {
            await("a probe passes")
                    .until(() -> createApi().get(probe.getHttpGet().getPath()), response -> response.status() == 200);
        }
    }

    /** Runs a command as {@code kubectl exec -- sluice} would. */
    ChildProcess.ExitResult runCommand(String... arguments) {
        return startProcess(List.of(arguments)).awaitExit();
    }

    @Override
    public void close() throws IOException {
        server.close();
        PrivateFiles.deleteTree(root);
    }

    private void applyDockerfileLine(String line) throws IOException {
        String[] tokens = line.split("[ =]", -1);
        if (line.startsWith("COPY --from=build ")) {
            Path target = Path.of(resolveInRoot(tokens[4]));
            Files.createDirectories(target.getParent());
            String source =
                    Checkout.resolve(tokens[3].replaceFirst("^/source/", "")).toString();
            assertThat(new ChildProcess(List.of("cp", "-R", source, target.toString()), Map.of())
                            .awaitExit()
                            .stderr())
                    .isEmpty();
        } else if (line.startsWith("ENV SLUICE_")) {
            settings.put(tokens[1], resolveInRoot(tokens[2]));
        } else if (line.startsWith("ENTRYPOINT ") || line.startsWith("CMD ")) {
            QUOTED.matcher(line)
                    .results()
                    .forEach(word ->
                            (line.startsWith("CMD") ? arguments : entrypoint).add(resolveInRoot(word.group(1))));
        }
    }

    private void mountSecrets(PodSpec spec, Map<String, String> secrets) throws IOException {
        for (VolumeMount mount : container.getVolumeMounts()) {
            Path directory = Files.createDirectories(Path.of(resolveInRoot(mount.getMountPath())));
            List<SecretProjection> projected = spec.getVolumes().stream()
                    .filter(volume -> volume.getName().equals(mount.getName()) && volume.getProjected() != null)
                    .flatMap(volume -> volume.getProjected().getSources().stream())
                    .map(source -> source.getSecret())
                    .toList();
            for (SecretProjection secret : projected) {
                for (KeyToPath item : secret.getItems()) {
                    Files.writeString(
                            directory.resolve(item.getPath()), secrets.get(secret.getName() + "/" + item.getKey()));
                }
            }
        }
    }

    private ChildProcess startProcess(List<String> arguments) {
        return new ChildProcess(
                Stream.concat(entrypoint.stream(), arguments.stream()).toList(), settings);
    }

    private String resolveInRoot(String value) {
        return value.startsWith("/") ? root + value : value;
    }
}
