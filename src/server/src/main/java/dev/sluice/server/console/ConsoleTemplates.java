package dev.sluice.server.console;

import dev.sluice.server.http.Problem;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;

/**
 * The console's Qute templates. Each method has the name of a file in {@code templates/}, and the build checks every
 * expression in that file against the method's parameters.
 */
@CheckedTemplate(defaultName = CheckedTemplate.HYPHENATED_ELEMENT_NAME)
final class ConsoleTemplates {
    static final String HTML = "text/html;charset=UTF-8";

    private ConsoleTemplates() {}

    static native TemplateInstance layout(PageContext context, String section, Integer refreshSeconds);

    static native TemplateInstance signIn(String next, String error);

    static native TemplateInstance dialog(PageContext context, DialogView page);

    static native TemplateInstance archive(PageContext context, DeadSetPages.ArchiveView page);

    static native TemplateInstance audit(PageContext context, AuditPage.AuditView page);

    static native TemplateInstance dead(PageContext context, DeadSetPages.DeadSetView page);

    static native TemplateInstance processes(PageContext context, ProcessesPage.ProcessListView page);

    static native TemplateInstance overview(PageContext context, OverviewPages.OverviewView page);

    static native TemplateInstance problem(PageContext context, Problem page);

    static native TemplateInstance queue(PageContext context, QueuePage.QueueView page);

    static native TemplateInstance queues(PageContext context, OverviewPages.QueueListView page);

    static native TemplateInstance worker(PageContext context, WorkerPage.WorkerView page);

    static native TemplateInstance workers(PageContext context, WorkersPage.WorkerListView page);
}
