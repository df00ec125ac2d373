package dev.sluice.server.console;

import dev.sluice.control.alerts.Alert;
import dev.sluice.control.diagnosis.Diagnosis;
import dev.sluice.control.history.JobShares;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import java.util.List;

/**
 * Declares the parameters of the templates in {@code templates/partials/}. Pages include these templates, and nothing calls
 * the methods: Qute type-checks an included template only if it has a declaration of its own.
 */
@CheckedTemplate(basePath = "partials", defaultName = CheckedTemplate.HYPHENATED_ELEMENT_NAME)
final class PartialTemplates {
    private PartialTemplates() {}

    static native TemplateInstance alerts(PageContext context, List<Alert> alerts, boolean showDiagnosis);

    static native TemplateInstance changes(PageContext context, List<AuditEntryView> lines);

    static native TemplateInstance setupHelp(PageContext context, String heading);

    static native TemplateInstance controls(PageContext context, ActiveControlList controls);

    static native TemplateInstance diagnosis(PageContext context, Diagnosis diagnosis);

    static native TemplateInstance history(
            PageContext context,
            String name,
            ChartSet charts,
            JobShares shares,
            String pageName,
            String breakdownPageName);

    static native TemplateInstance queues(PageContext context, QueueCardLoader.QueueCardList queues);

    static native TemplateInstance search(PageContext context, String section, String match, String hint);

    static native TemplateInstance suggestion(PageContext context, String command);
}
