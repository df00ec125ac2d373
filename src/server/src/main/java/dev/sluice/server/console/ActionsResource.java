package dev.sluice.server.console;

import dev.sluice.control.tokens.Session;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import java.util.function.Function;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** Handles the POST requests of the console's buttons. Each method returns the HTML of the dialog. */
@Path(ConsoleSecurityFilter.ROOT)
@Consumes(MediaType.APPLICATION_FORM_URLENCODED)
@Produces(ConsoleTemplates.HTML)
public class ActionsResource {
    private final PageContextFactory contextFactory;
    private final ConsoleCommandRunner commandRunner;
    private final ConfirmationDialogBuilder previewBuilder;

    ActionsResource(
            PageContextFactory contextFactory,
            ConsoleCommandRunner commandRunner,
            ConfirmationDialogBuilder previewBuilder) {
        this.contextFactory = contextFactory;
        this.commandRunner = commandRunner;
        this.previewBuilder = previewBuilder;
    }

    @POST
    @Path("run")
    public String runCommand(
            @Context Session session, @RestQuery @Nullable String env, MultivaluedMap<String, String> form) {
        return renderDialog(
                session, env, context -> commandRunner.runCommand(context, new CommandForm(form).toCommandLine()));
    }

    @POST
    @Path("confirm")
    public String confirmCommand(
            @Context Session session, @RestQuery @Nullable String env, MultivaluedMap<String, String> form) {
        return renderDialog(
                session,
                env,
                context -> commandRunner.confirmCommand(context, new CommandForm(form).requireValue("id")));
    }

    @POST
    @Path("drop")
    public String previewDrop(
            @Context Session session, @RestQuery @Nullable String env, MultivaluedMap<String, String> form) {
        return renderDialog(session, env, context -> previewBuilder.previewDrop(context, new CommandForm(form)));
    }

    @POST
    @Path("undo")
    public String previewUndo(
            @Context Session session, @RestQuery @Nullable String env, MultivaluedMap<String, String> form) {
        return renderDialog(
                session,
                env,
                context -> previewBuilder.previewUndo(context, new CommandForm(form).requireValue("change")));
    }

    private String renderDialog(Session session, @Nullable String env, Function<PageContext, DialogView> action) {
        PageContext context = contextFactory.createContext(session, env);
        return ConsoleTemplates.dialog(context, action.apply(context)).render();
    }
}
