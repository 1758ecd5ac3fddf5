from django.apps import AppConfig


class ToolkitConfig(AppConfig):
    name = "toolkit"

    def ready(self) -> None:
        """Models are offered the tools in this order."""
        from assistant.tools import registry
        from toolkit.calculator.tool import calculator
        from toolkit.clock.tool import current_time
        from toolkit.mcp import registration as mcp
        from toolkit.recall.tool import Recall
        from toolkit.sub_agents import registration as sub_agents

        registry.register(current_time)
        registry.register(calculator)
        registry.register(Recall())
        sub_agents.register()
        mcp.register()
