package dev.sluice.control.tokens;

import dev.sluice.control.audit.AuditContext;
import dev.sluice.control.audit.AuditItem;
import dev.sluice.control.audit.AuditRepository;
import dev.sluice.control.auth.Caller;
import dev.sluice.control.auth.EnvironmentRegistry;
import dev.sluice.control.auth.Permission;
import dev.sluice.control.auth.RequestSource;
import dev.sluice.control.auth.Role;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.common.RequestRejectedException;
import dev.sluice.control.common.TextUtils;
import dev.sluice.control.storage.PostgresNotifier;
import dev.sluice.control.storage.TransactionRunner;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.time.Clock;
import java.util.HexFormat;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, lists and revokes tokens. */
@Singleton
public class TokenService {
    private static final int MAX_TOKENS = 5_000;
    private static final Pattern NAME_PATTERN = Pattern.compile("[a-z0-9][a-z0-9_.@-]{0,63}");
    private static final String AUDIT_KIND = "token";

    /** A new token with its secret, which is returned only once. */
    public record IssuedToken(
            String name, Role role, @Nullable String environment, String token) {}

    private record TokenGrant(Role role, @Nullable String environment) {}

    private final SecureRandom random = new SecureRandom();
    private final TokenRepository repository;
    private final TokenCache tokenCache;
    private final EnvironmentRegistry environments;
    private final AuditRepository auditRepository;
    private final TransactionRunner transactions;
    private final PostgresNotifier notifier;
    private final Clock clock;

    TokenService(
            TokenRepository repository,
            TokenCache tokenCache,
            EnvironmentRegistry environments,
            AuditRepository auditRepository,
            TransactionRunner transactions,
            PostgresNotifier notifier,
            Clock clock) {
        this.repository = repository;
        this.tokenCache = tokenCache;
        this.environments = environments;
        this.auditRepository = auditRepository;
        this.transactions = transactions;
        this.notifier = notifier;
        this.clock = clock;
    }

    /** Creates a token, scoped to {@code environment} or, if that is null, to the caller's environment. */
    public IssuedToken createToken(
            Caller caller, String rawName, Role role, @Nullable String environment, @Nullable String reason) {
        authorizeTokenManagement(caller);
        String name = parseName(rawName);
        String scopedEnvironment = environment == null
                ? caller.environment()
                : environments.authorizeEnvironment(caller, Permission.ADMINISTER, environment);
        byte[] entropy = new byte[32];
        random.nextBytes(entropy);
        String secret = "sluice_" + HexFormat.of().formatHex(entropy);
        commitAndReload(() -> {
            if (name.equals(TokenCache.ADMIN_TOKEN_NAME)
                    || repository.findByName(name).isPresent()) {
                throw RequestRejectedException.conflict(
                        "A token named " + name + " exists already. Choose another name.");
            }
            if (repository.count() >= MAX_TOKENS) {
                throw RequestRejectedException.conflict("There are " + NumberFormats.formatCount(MAX_TOKENS, "token")
                        + ", which is the limit. Revoke some first.");
            }
            Token token =
                    new Token(name, role, scopedEnvironment, caller.actor().name(), clock.instant());
            repository.persist(TokenEntity.of(TokenCache.hashSecret(secret), token));
            auditRepository.appendEntries(
                    new AuditContext(caller, scopedEnvironment, "token create", reason),
                    new AuditItem(AUDIT_KIND, name, null, new TokenGrant(role, scopedEnvironment)));
            return token;
        });
        return new IssuedToken(name, role, scopedEnvironment, secret);
    }

    public Page<Token> listTokens(Caller caller, Page.Request page) {
        authorizeTokenManagement(caller);
        Stream<Token> tokens =
                transactions.callInTransaction(repository::listAll).stream().map(TokenEntity::toToken);
        return Page.paginate(tokens.filter(token -> caller.canAccess(token.environment())), page, Token::name);
    }

    public Token revokeToken(Caller caller, String rawName, @Nullable String reason) {
        authorizeTokenManagement(caller);
        String name = parseName(rawName);
        if (name.equals(TokenCache.ADMIN_TOKEN_NAME)) {
            throw RequestRejectedException.conflict(
                    "The admin token is a setting. To replace it, set SLUICE_ADMIN_TOKEN and restart.");
        }
        return commitAndReload(() -> {
            TokenEntity entity = repository
                    .findByName(name)
                    .filter(found -> caller.canAccess(found.environment))
                    .orElseThrow(() -> RequestRejectedException.notFound("There is no token named " + name + "."));
            repository.delete(entity);
            auditRepository.appendEntries(
                    new AuditContext(caller, entity.environment, "token revoke", reason),
                    new AuditItem(AUDIT_KIND, name, new TokenGrant(entity.role, entity.environment), null));
            return entity.toToken();
        });
    }

    private Token commitAndReload(Supplier<Token> work) {
        Token token = transactions.callWithWriteLock(() -> {
            notifier.publishNotification(TokenCache.TOPIC);
            return work.get();
        });
        transactions.runIgnoringOutage(tokenCache::reloadTokens);
        return token;
    }

    /** Throws a 403 rejection unless {@code caller} is an admin and the request did not come from Slack. */
    public static void authorizeTokenManagement(Caller caller) {
        if (caller.door() == RequestSource.SLACK) {
            throw RequestRejectedException.forbidden(
                    "Tokens are never handled in chat, which would keep the secret. Use the CLI or the API.");
        }
        caller.requirePermission(Permission.ADMINISTER);
    }

    private static String parseName(String input) {
        String name = input.strip().toLowerCase(Locale.ROOT);
        if (!NAME_PATTERN.matcher(name).matches()) {
            throw RequestRejectedException.invalid(
                    "A token's name is 1 to 64 letters, digits or _ . @ -, such as billing-workers, not "
                            + TextUtils.quote(input) + ".");
        }
        return name;
    }
}
