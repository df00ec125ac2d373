package dev.sluice.control.controls;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.DiversionState;
import dev.sluice.control.model.ExpiringValue;
import dev.sluice.control.model.JobScope;
import dev.sluice.control.queues.QueueStoreProvider;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets, deletes and lists diversion policies. */
@Singleton
public class DiversionService {
    private static final long DEFAULT_THRESHOLD = 20_000;
    private static final long MAX_THRESHOLD = 1_000_000_000;

    private final FlowControlEditor editor;
    private final FlowControlAdvisor advisor;

    DiversionService(FlowControlEditor editor, FlowControlAdvisor advisor) {
        this.editor = editor;
        this.advisor = advisor;
    }

    /**
     * Creates or updates the diversion policy of a queue. If the threshold {@code over} or the target queue {@code to}
     * is null, its current value is kept. Diverted tenants stay diverted, except those reported as drained.
     */
    public ChangeResult setDiversion(
            ChangeRequest request, String queueInput, String by, @Nullable String over, @Nullable String to) {
        DiversionState absent = createAbsentState(queueInput);
        String attribute = JobScope.parseAttribute(by);
        ChangeResult result = editor.updateValue(request, "divert set", absent, (current, _) -> {
            DiversionState.DiversionPolicy before = requireNonNullElse(
                    current,
                    new DiversionState.DiversionPolicy(
                            attribute,
                            DEFAULT_THRESHOLD,
                            absent.queue().replaceFirst("(\\.fifo)?$", "_diverted$1"),
                            List.of()));
            String target = QueueStoreProvider.parseQueueName(requireNonNullElse(to, before.target()));
            if (target.equals(absent.queue())) {
                throw RequestRejectedException.invalid(
                        "A tenant cannot be diverted to the queue that it floods. Name another.");
            }
            return new DiversionState.DiversionPolicy(
                    attribute,
                    over == null ? before.over() : NumberFormats.parseLong("The threshold", over, 1, MAX_THRESHOLD),
                    target,
                    before.diverted().stream()
                            .filter(diverted -> !diverted.drained())
                            .toList());
        });
        return result.withWarnings(advisor.checkDiversion(result));
    }

    public ChangeResult deleteDiversion(ChangeRequest request, String queueInput) {
        ChangeResult result =
                editor.updateValue(request, "divert delete", createAbsentState(queueInput), (_, _) -> null);
        return result.withWarnings(advisor.checkDiversion(result))
                .withWarnings(advisor.checkMissingControl(result, DiversionState.class));
    }

    public FlowControlEditor.FlowControlPage<DiversionState.DiversionPolicy> listDiversions(
            Caller caller, @Nullable String env, Page.Request page) {
        return editor.listControls(caller, env, ControlKind.DIVERT, page, FlowControlEditor.FlowControlView::name);
    }

    private static DiversionState createAbsentState(String queueInput) {
        return new DiversionState(QueueStoreProvider.parseQueueName(queueInput), ExpiringValue.ofAbsent());
    }
}
