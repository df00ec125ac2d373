package dev.sluice.control.controls;

import dev.sluice.control.auth.Caller;
import dev.sluice.control.changes.ChangeRequest;
import dev.sluice.control.changes.ChangeResult;
import dev.sluice.control.common.Page;
import dev.sluice.control.model.ControlKind;
import dev.sluice.control.model.ExpiringValue;
import dev.sluice.control.model.PauseState;
import dev.sluice.control.queues.QueueStoreProvider;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Pauses and resumes queues. */
@Singleton
public class PauseService {
    private final FlowControlEditor editor;
    private final FlowControlAdvisor advisor;

    PauseService(FlowControlEditor editor, FlowControlAdvisor advisor) {
        this.editor = editor;
        this.advisor = advisor;
    }

    public ChangeResult pauseQueue(ChangeRequest request, String queueInput) {
        PauseState absent = createAbsentState(queueInput);
        ChangeResult result = editor.updateValue(request, "queue pause", absent, (_, _) -> true);
        return result.withWarnings(advisor.checkPause(result.environment(), absent.queue()));
    }

    public ChangeResult resumeQueue(ChangeRequest request, String queueInput) {
        PauseState absent = createAbsentState(queueInput);
        ChangeResult result = editor.updateValue(request, "queue resume", absent, (_, _) -> null);
        return result.withWarnings(advisor.checkMissingControl(result, PauseState.class));
    }

    public FlowControlEditor.FlowControlPage<Boolean> listPauses(
            Caller caller, @Nullable String env, Page.Request page) {
        return editor.listControls(caller, env, ControlKind.PAUSE, page, FlowControlEditor.FlowControlView::name);
    }

    private static PauseState createAbsentState(String queueInput) {
        return new PauseState(QueueStoreProvider.parseQueueName(queueInput), ExpiringValue.ofAbsent());
    }
}
