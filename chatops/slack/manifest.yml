# Paste this at https://api.slack.com/apps → Create New App → From a manifest. See docs/slack.md.
display_information:
  name: Sluice
  description: Hold, drop and ramp background jobs.
features:
  bot_user:
    display_name: Sluice
    always_online: true
  slash_commands:
    - command: /chatops
      url: https://sluice.example.com/slack/commands
      description: Control background jobs
      usage_hint: run jobs defer SlowWorker | run help
      should_escape: false
oauth_config:
  scopes:
    bot:
      - commands
      - chat:write
settings:
  interactivity:
    is_enabled: true
    request_url: https://sluice.example.com/slack/interactions
  socket_mode_enabled: false
  org_deploy_enabled: false
  token_rotation_enabled: false
