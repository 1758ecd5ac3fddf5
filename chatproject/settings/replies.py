"""Models, tools and limits of a reply."""

from assistant.turn.limits import LONGEST_BUDGET_SECONDS
from chatproject import environment as env
from toolkit.mcp.config import read_servers

PROVIDERS = {
    "local": "providers.local.provider.LocalProvider",
    "openai": "providers.openai_chat.OpenAIChat",
    "openai-responses": "providers.openai_responses.OpenAIResponses",
    "anthropic": "providers.anthropic.Anthropic",
    **env.pairs("STEADYCHAT_PROVIDERS"),
}
MODEL = env.model("STEADYCHAT_MODEL", "local:HuggingFaceTB/SmolLM2-360M-Instruct", PROVIDERS)
MODEL_IS_SET = bool(env.text("STEADYCHAT_MODEL"))
_openai = env.provider_access("OPENAI", "https://api.openai.com/v1")
PROVIDER_ACCESS = {
    "openai": _openai,
    "openai-responses": _openai,
    "anthropic": env.provider_access("ANTHROPIC", "https://api.anthropic.com"),
}
RETRIES = env.count("STEADYCHAT_RETRIES", 3, least=0, most=6)
AUTO_TITLE = env.flag("STEADYCHAT_AUTO_TITLE", default=True)
STALL_SECONDS = env.number("STEADYCHAT_STALL_SECONDS", 120, least=0.1)
TIME_BUDGET_SECONDS = env.count("STEADYCHAT_TIME_BUDGET_SECONDS", 1800, most=LONGEST_BUDGET_SECONDS)
ASSISTANT_MIDDLEWARE = env.names("STEADYCHAT_MIDDLEWARE")
TOOLS = env.names("STEADYCHAT_TOOLS", ["built-in"])
MAX_STEPS = env.count("STEADYCHAT_MAX_STEPS", 20, most=200)
MCP_SERVERS = read_servers(env.file_text("STEADYCHAT_MCP_CONFIG"))
APPROVAL_HOURS = env.number("STEADYCHAT_APPROVAL_HOURS", 24, least=0.001)
