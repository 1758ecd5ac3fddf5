from assistant.models import ChatModel, Endpoint


def add_model(
    name="big", url="http://127.0.0.1:9/v1", key="an-admin-key", groups=(), provider="house", **fields
):
    endpoint, _ = Endpoint.objects.get_or_create(name=provider, protocol="openai", base_url=url)
    endpoint.api_key = key
    endpoint.save()
    model = ChatModel.objects.create(endpoint=endpoint, name=name, for_everyone=not groups, **fields)
    model.groups.set(groups)
    return model
