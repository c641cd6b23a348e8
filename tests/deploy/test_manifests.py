"""What an API server would accept although it is wrong: names that lead nowhere, and open doors."""

import itertools

import pytest

from tests.deploy.manifests import COMPONENTS, NAME, SERVICES, render, selects
from tests.deploy.policies import allows
from tienlen_ai.settings import AiSettings
from tienlen_engine.settings import EngineSettings
from tienlen_gateway.forwarding import PLAYER_SERVICES
from tienlen_gateway.settings import GatewaySettings
from tienlen_lobby.settings import LobbySettings

pytestmark = pytest.mark.system

AI, ENGINE, GATEWAY, LOBBY = SERVICES
POSTGRES = "tienlen-postgres"
ELSEWHERE = ("ingress", "monitoring", "neighbour", "outside")
BETWEEN_SERVICES = {(GATEWAY, LOBBY, 7403), (LOBBY, ENGINE, 7401), (LOBBY, AI, 7402)}


@pytest.fixture
def everything():
    return render("production", COMPONENTS)


def open_paths(manifests, workloads):
    """Each TCP connection that is allowed, to a port that the target or the world may serve."""
    ports = dict.fromkeys(ELSEWHERE, (22, 443, 4318, 5432, 7401))
    for name in workloads:
        [container] = manifests.pod_template(name)["spec"]["containers"]
        ports[name] = [port["containerPort"] for port in container["ports"]]
    return {
        (source, target, port)
        for source, target in itertools.product(ports, repeat=2)
        for port in ports[target]
        if {source, target} & set(workloads) and allows(manifests, source, target, port)
    }


def test_in_dev_only_the_lobby_reaches_the_engine_the_ai_and_the_database():
    expected = BETWEEN_SERVICES | {(LOBBY, POSTGRES, 5432)}
    assert open_paths(render("dev"), [*SERVICES, POSTGRES]) == expected


def test_production_opens_only_the_way_to_the_database():
    expected = BETWEEN_SERVICES | {(LOBBY, place, 5432) for place in ELSEWHERE}
    assert open_paths(render("production"), SERVICES) == expected


@pytest.mark.parametrize(
    ("component", "opened"),
    [
        ("ingress", {("ingress", GATEWAY, 8080), ("ingress", LOBBY, 7400)}),
        ("monitoring", {("monitoring", service, 9464) for service in SERVICES}),
        ("mutual-tls", set()),
        ("oidc", {(LOBBY, place, 443) for place in ELSEWHERE}),
        ("tracing", {(service, "monitoring", 4318) for service in SERVICES}),
    ],
)
def test_a_component_opens_only_what_it_needs(component, opened):
    before = open_paths(render("production"), SERVICES)
    assert open_paths(render("production", (component,)), SERVICES) == before | opened


def test_production_holds_no_secret(everything):
    assert everything.of_kind("Secret") == []


def test_the_ingress_can_reach_each_routes_backend(everything):
    routes = everything.of_kind("HTTPRoute") + everything.of_kind("GRPCRoute")
    reached = set()
    for [backend] in (rule["backendRefs"] for route in routes for rule in route["spec"]["rules"]):
        service = everything.find("Service", backend["name"])["spec"]
        assert backend["port"] in [port["port"] for port in service["ports"]]
        assert allows(everything, "ingress", service["selector"][NAME], backend["port"])
        reached.add(service["selector"][NAME])
    assert reached == {GATEWAY, LOBBY}


def test_the_grpc_route_carries_every_service_for_players(everything):
    [rule] = everything.find("GRPCRoute", "tienlen-grpc")["spec"]["rules"]
    routed = {match["method"]["service"] for match in rule["matches"]}
    assert routed == {service.full_name for service in PLAYER_SERVICES}


@pytest.mark.parametrize("service", SERVICES)
def test_a_service_is_scaled_and_guarded_by_its_own_name(everything, service):
    labels = everything.pod_template(service)["metadata"]["labels"]
    autoscaler = everything.find("HorizontalPodAutoscaler", service)["spec"]
    assert autoscaler["scaleTargetRef"]["name"] == service
    # A count in the Deployment would undo the autoscaler's at each apply.
    assert "replicas" not in everything.find("Deployment", service)["spec"]
    assert selects(everything.find("PodDisruptionBudget", service)["spec"]["selector"], labels)


@pytest.mark.parametrize(
    ("service", "settings"),
    [
        (AI, AiSettings),
        (ENGINE, EngineSettings),
        (GATEWAY, GatewaySettings),
        (LOBBY, LobbySettings),
    ],
)
def test_each_variable_is_a_setting_and_none_looks_like_a_service_link(
    everything, service, settings
):
    known = {f"TIENLEN_{name.upper()}" for name in settings.model_fields}
    [container] = everything.pod_template(service)["spec"]["containers"]
    assert {variable["name"] for variable in container["env"]} <= known
    assert not [name for name in known if name.endswith(("_HOST", "_PORT"))]
    shared = everything.find("ConfigMap", container["envFrom"][0]["configMapRef"]["name"])["data"]
    assert {name.removeprefix("TIENLEN_").lower() for name in shared} <= {
        *LobbySettings.model_fields
    }
