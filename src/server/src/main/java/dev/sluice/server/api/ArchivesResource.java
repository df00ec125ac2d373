package dev.sluice.server.api;

import dev.sluice.control.archive.ArchiveService;
import dev.sluice.control.archive.JobArchive;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.queues.store.ProgressListener;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/archives")
@Produces(MediaType.APPLICATION_JSON)
public class ArchivesResource {
    private final ArchiveService archiveService;

    ArchivesResource(ArchiveService archiveService) {
        this.archiveService = archiveService;
    }

    @GET
    @Operation(summary = "List archives, newest first")
    public Page<JobArchive> listArchives(
            @Context Caller caller, @RestQuery @Nullable String env, @BeanParam PageParameters page) {
        return archiveService.listArchives(caller, env, page.toPageRequest());
    }

    @GET
    @Path("{id}")
    @Operation(summary = "Get an archive's operation and match statistics")
    public JobArchive getArchive(@Context Caller caller, @RestPath String id, @RestQuery @Nullable String env) {
        return archiveService.getArchive(caller, env, parseArchiveId(id));
    }

    @GET
    @Path("{id}/jobs")
    @Operation(summary = "Read an archive's jobs as they were stored", description = "Admins only.")
    public Page<ArchiveService.ArchivedJob> listArchivedJobs(
            @Context Caller caller, @RestPath String id, @BeanParam PageParameters page) {
        return archiveService.listJobs(caller, parseArchiveId(id), page.toPageRequest());
    }

    @POST
    @Path("{id}/restore")
    @Operation(summary = "Restore removed jobs", description = "Idempotent: each job is restored once.")
    public ArchiveService.RestoreResult restoreArchive(
            @RestPath String id,
            @BeanParam ChangeParameters change,
            @RestQuery @Nullable String ignore,
            @RestQuery @Nullable String reason) {
        return archiveService.restoreArchive(
                change.toChangeRequest(reason, null, ignore), parseArchiveId(id), ProgressListener.NONE);
    }

    private static long parseArchiveId(String id) {
        return NumberFormats.parseLong("An archive's id", id, 1, Long.MAX_VALUE);
    }
}
