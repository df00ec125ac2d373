package dev.sluice.engines.jobrunr.internal;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jobrunr.jobs.Job;
import org.jobrunr.scheduling.AbstractJobScheduler;
import org.jobrunr.scheduling.JobBuilder;
import org.jobrunr.storage.StorageProvider;

/**
 * Reflective access to the build and save steps of a scheduler's {@code create}, which JobRunr does not expose
 * separately. A client filter runs between them but cannot prevent the save.
 */
public final class JobSchedulerAccessor {
    private final AbstractJobScheduler scheduler;
    private final Method buildMethod;
    private final Method saveMethod;
    private final StorageProvider storage;

    public JobSchedulerAccessor(AbstractJobScheduler scheduler) {
        this.scheduler = scheduler;
        try {
            buildMethod = AbstractJobScheduler.class.getDeclaredMethod("buildJob", JobBuilder.class);
            saveMethod = AbstractJobScheduler.class.getDeclaredMethod("saveJob", Job.class);
            Field field = AbstractJobScheduler.class.getDeclaredField("storageProvider");
            buildMethod.setAccessible(true);
            saveMethod.setAccessible(true);
            field.setAccessible(true);
            storage = (StorageProvider) field.get(scheduler);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Sluice cannot enqueue on this release of JobRunr: " + e, e);
        }
    }

    public Job buildJob(JobBuilder job) {
        return (Job) invokeMethod(buildMethod, job);
    }

    /** Saves {@code job}. Returns false if its id is already stored, which JobRunr only logs. */
    public boolean saveJob(Job job) {
        invokeMethod(saveMethod, job);
        return job.getVersion() > 0;
    }

    public Job loadStoredJob(Job job) {
        return storage.getJobById(job.getId());
    }

    private Object invokeMethod(Method method, Object argument) {
        try {
            return method.invoke(scheduler, argument);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
