package dev.sluice.control.controls;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.common.Page;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.ExpiringValue;
import dev.sluice.control.model.FlagNameParser;
import dev.sluice.control.model.LimitPatch;
import dev.sluice.control.model.LimitState;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Sets, deletes and lists the limits on workers. */
@Singleton
public class LimitService {
    private final FlowControlEditor editor;
    private final FlowControlAdvisor advisor;

    LimitService(FlowControlEditor editor, FlowControlAdvisor advisor) {
        this.editor = editor;
        this.advisor = advisor;
    }

    /** Updates the fields that {@code patch} sets. Omitted fields keep their values. */
    public ChangeResult setLimit(ChangeRequest request, String workerInput, LimitPatch patch) {
        String worker = FlagNameParser.parseWorkerName(workerInput);
        ChangeResult result = editor.updateValueAndExpiry(
                request,
                "limit set",
                createAbsentState(worker),
                (before, now, until) -> new LimitState(worker, before).applyPatch(patch, now, until));
        return result.withWarnings(advisor.checkLimit(result.environment(), worker));
    }

    public ChangeResult deleteLimit(ChangeRequest request, String workerInput) {
        return editor.updateValue(
                request,
                "limit delete",
                createAbsentState(FlagNameParser.parseWorkerName(workerInput)),
                (_, _) -> null);
    }

    public FlowControlEditor.FlowControlPage<LimitState.StoredLimit> listLimits(
            Caller caller, @Nullable String env, Page.Request page) {
        return editor.listControls(caller, env, ControlKind.LIMIT, page, FlowControlEditor.FlowControlView::name);
    }

    private static LimitState createAbsentState(String worker) {
        return new LimitState(worker, ExpiringValue.ofAbsent());
    }
}
