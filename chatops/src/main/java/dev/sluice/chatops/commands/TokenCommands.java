package dev.sluice.chatops.commands;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.chatops.grammar.Command;
import dev.sluice.chatops.grammar.CommandFamily;
import dev.sluice.chatops.grammar.CommandInvocation;
import dev.sluice.chatops.grammar.CommandOption;
import dev.sluice.chatops.grammar.CommonOptions;
import dev.sluice.chatops.replies.Reply;
import dev.sluice.control.auth.Role;
import dev.sluice.control.common.DurationFormat;
import dev.sluice.control.common.NumberFormats;
import dev.sluice.control.common.Page;
import dev.sluice.control.tokens.Token;
import dev.sluice.control.tokens.TokenService;
import jakarta.inject.Singleton;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Singleton
class TokenCommands implements CommandFamily {
    private static final CommandOption ROLE = new CommandOption("role", "worker", "worker, viewer, operator or admin");

    private final TokenService tokenService;

    TokenCommands(TokenService tokenService) {
        this.tokenService = tokenService;
    }

    @Override
    public List<Command> getCommands() {
        return List.of(
                new Command(
                        "token create",
                        List.of("NAME"),
                        CommonOptions.concatOptions(List.of(ROLE, CommonOptions.REASON), CommonOptions.ENVIRONMENT),
                        "create a token, scoped to an environment if you name one; not in chat",
                        "billing-workers --role worker",
                        this::createToken),
                new Command("token list", List.of(), List.of(), "list tokens; not in chat", "", this::listTokens),
                new Command(
                        "token revoke",
                        List.of("NAME"),
                        List.of(CommonOptions.REASON),
                        "revoke a token and end its streams; not in chat",
                        "billing-workers",
                        this::revokeToken));
    }

    private Reply createToken(CommandInvocation invocation) {
        TokenService.authorizeTokenManagement(invocation.getCaller());
        TokenService.IssuedToken issued = tokenService.createToken(
                invocation.getCaller(),
                invocation.getArgument(0),
                Role.parse(invocation.requireValue(ROLE)),
                invocation.getEnvironment(),
                invocation.findValue(CommonOptions.REASON).orElse(null));
        return Reply.of(
                issued,
                "Created the %s token %s for %s. It is shown only this once:"
                        .formatted(issued.role().getLabel(), issued.name(), formatScope(issued.environment())),
                issued.token());
    }

    private Reply listTokens(CommandInvocation invocation) {
        Page<Token> page = tokenService.listTokens(invocation.getCaller(), Page.Request.UNLIMITED);
        return Reply.of(
                        page,
                        NumberFormats.formatCount(page.items().size(), "token")
                                + ", besides the one in SLUICE_ADMIN_TOKEN.")
                .withItems(page.items().stream()
                        .map(token -> "• %s: %s in %s, created by %s at %s"
                                .formatted(
                                        token.name(),
                                        token.role().getLabel(),
                                        formatScope(token.environment()),
                                        token.createdBy(),
                                        DurationFormat.formatTimestamp(token.createdAt())))
                        .toList());
    }

    private Reply revokeToken(CommandInvocation invocation) {
        Token token = tokenService.revokeToken(
                invocation.getCaller(),
                invocation.getArgument(0),
                invocation.findValue(CommonOptions.REASON).orElse(null));
        return Reply.of(
                token,
                "Revoked the token " + token.name()
                        + " and closed its streams. Processes that used it keep their last rules.");
    }

    private static String formatScope(@Nullable String environment) {
        return requireNonNullElse(environment, "every environment");
    }
}
