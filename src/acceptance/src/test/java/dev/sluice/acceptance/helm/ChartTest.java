package dev.sluice.acceptance.helm;

import static dev.sluice.acceptance.helm.RenderedChart.EVERYTHING;
import static dev.sluice.acceptance.helm.RenderedChart.MINIMAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testbed.Checkout;
import dev.sluice.testbed.ChildProcess;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.networking.v1.Ingress;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.openshift.api.model.monitoring.v1.PrometheusRule;
import io.fabric8.openshift.api.model.monitoring.v1.ServiceMonitor;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("extended")
class ChartTest {
    @Test
    void passesTheStrictLint() {
        for (String values : List.of(MINIMAL, EVERYTHING)) {
            ChildProcess.ExitResult lint = RenderedChart.runHelm(List.of("lint", "--strict"), MINIMAL, values);
            assertThat(lint.code()).as(lint.stdout() + lint.stderr()).isZero();
        }
    }

    @Test
    void rendersOnlyDeclaredFields() {
        for (RenderedChart chart : List.of(RenderedChart.render(MINIMAL), RenderedChart.render(MINIMAL, EVERYTHING))) {
            assertThat(chart.manifests()).isNotEmpty().doesNotHaveAnyElementsOfTypes(GenericKubernetesResource.class);
            assertThat(chart.findUnknownFields()).isEmpty();
        }
    }

    @Test
    void detectsAMisspelledField() {
        String misspelt =
                RenderedChart.runTemplate(MINIMAL).stdout().replace("readOnlyRootFilesystem", "readOnlyRootFileSystem");

        assertThat(RenderedChart.parse(misspelt).findUnknownFields()).containsExactly("readOnlyRootFileSystem");
    }

    @Test
    void defaultsToTwoHardenedClusterInternalReplicas() {
        RenderedChart chart = RenderedChart.render(MINIMAL);
        PodSpec pod =
                chart.findManifest(Deployment.class).getSpec().getTemplate().getSpec();
        Container server = pod.getContainers().get(0);

        assertThat(chart.manifests())
                .extracting(HasMetadata::getKind)
                .containsExactlyInAnyOrder("Deployment", "Service", "PodDisruptionBudget", "NetworkPolicy");
        assertThat(chart.findManifest(Deployment.class).getSpec().getReplicas()).isEqualTo(2);
        assertThat(chart.findManifest(Service.class).getSpec().getType()).isEqualTo("ClusterIP");
        assertThat(pod.getSecurityContext().getRunAsNonRoot()).isTrue();
        assertThat(pod.getAutomountServiceAccountToken()).isFalse();
        assertThat(server.getSecurityContext().getReadOnlyRootFilesystem()).isTrue();
        assertThat(server.getSecurityContext().getAllowPrivilegeEscalation()).isFalse();
        assertThat(server.getResources().getLimits()).containsKey("memory");
    }

    @Test
    void passesEverySecretByReference() {
        RenderedChart chart = RenderedChart.render(
                MINIMAL, EVERYTHING, "--set=slack.appToken.secret=slack,slack.botToken.secret=slack");
        PodSpec pod =
                chart.findManifest(Deployment.class).getSpec().getTemplate().getSpec();

        assertThat(pod.getContainers().get(0).getEnv())
                .filteredOn(setting -> setting.getName().matches(".*_(URL|TOKEN|SECRET)"))
                .hasSize(7)
                .allMatch(setting ->
                        setting.getValue() == null && setting.getValueFrom().getSecretKeyRef() != null);
    }

    @Test
    void rendersMatchingSelectorsAndLabels() {
        RenderedChart chart = RenderedChart.render(MINIMAL, EVERYTHING);
        Deployment deployment = chart.findManifest(Deployment.class);
        Service service = chart.findManifest(Service.class);

        for (Map<String, String> selector : List.of(
                deployment.getSpec().getSelector().getMatchLabels(),
                service.getSpec().getSelector(),
                chart.findManifest(PodDisruptionBudget.class)
                        .getSpec()
                        .getSelector()
                        .getMatchLabels(),
                chart.findManifest(NetworkPolicy.class)
                        .getSpec()
                        .getPodSelector()
                        .getMatchLabels())) {
            assertThat(selector).containsEntry("app.kubernetes.io/instance", "flags");
            assertThat(deployment.getSpec().getTemplate().getMetadata().getLabels())
                    .containsAllEntriesOf(selector);
        }
        assertThat(service.getMetadata().getLabels())
                .containsAllEntriesOf(chart.findManifest(ServiceMonitor.class)
                        .getSpec()
                        .getSelector()
                        .getMatchLabels());
        assertThat(chart.findManifest(Ingress.class)
                        .getSpec()
                        .getRules()
                        .get(0)
                        .getHttp()
                        .getPaths())
                .extracting(path -> path.getBackend().getService().getName())
                .containsExactly(service.getMetadata().getName());
    }

    @Test
    void configuresTheIngressWithTlsAndWithoutBuffering() {
        Ingress ingress = RenderedChart.render(MINIMAL, EVERYTHING).findManifest(Ingress.class);

        assertThat(ingress.getSpec().getTls().get(0).getHosts()).containsExactly("sluice.example.com");
        assertThat(ingress.getMetadata().getAnnotations())
                .containsEntry("nginx.ingress.kubernetes.io/proxy-buffering", "off")
                .containsEntry("nginx.ingress.kubernetes.io/proxy-read-timeout", "600");
    }

    @Test
    void includesEveryAlertInThePrometheusRule() throws IOException {
        List<String> alerts = Pattern.compile("- alert: (\\w+)")
                .matcher(Files.readString(Checkout.resolve("helm/files/alerts.yml")))
                .results()
                .map(alert -> alert.group(1))
                .toList();

        assertThat(RenderedChart.render(MINIMAL, EVERYTHING)
                        .findManifest(PrometheusRule.class)
                        .getSpec()
                        .getGroups())
                .flatExtracting(group -> group.getRules())
                .extracting(rule -> rule.getAlert())
                .isNotEmpty()
                .containsAll(alerts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            database.secret=                                    | database.secret is required
            redis.secret=                                       | redis.secret is required
            adminToken.secret=                                  | adminToken.secret is required
            database=null                                       | database
            database.url=jdbc:postgresql://db/sluice            | url
            replicaCount=3                                      | replicaCount
            serviceMonitor.enabled=true                         | serviceMonitor.token.secret is required
            ingress.enabled=true                                | ingress.host is required
            slack.operators={alice}                             | operators
            slack.alertChannels.prod=C012AB3CD                  | prod, which is not one of the environments
            sidekiq.prod.url.secret=s,sidekiq.prod.url.key=k    | prod, which is not one of the environments
            extraEnv[0].name=SLUICE_PORT                        | SLUICE_PORT, which the chart sets itself
            """)
    void failsToRenderAndNamesAMissingOrInvalidValue(String value, String cause) {
        ChildProcess.ExitResult exit = RenderedChart.runTemplate(MINIMAL, "--set=" + value);

        assertThat(exit.code()).isNotZero();
        assertThat(exit.stderr()).contains(cause);
    }
}
