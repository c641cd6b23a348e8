"""Kubernetes' rules for NetworkPolicies, as far as our manifests use them."""

from dataclasses import dataclass, field

from tests.deploy.manifests import selects


@dataclass
class Party:
    """A pod of our namespace has `labels`, and one of another has `namespace_labels`.

    Something outside the cluster has neither.
    """

    labels: dict | None = None
    namespace_labels: dict = field(default_factory=dict)


_ELSEWHERE = {
    "ingress": Party(namespace_labels={"tienlen/ingress": "true"}),
    "monitoring": Party(namespace_labels={"tienlen/monitoring": "true"}),
    "neighbour": Party(labels={"app": "something-else"}),
    "outside": Party(),
}


def allows(manifests, source, target, port, protocol="TCP"):
    """Whether `source` may connect. Each end is one of our workloads, or a place elsewhere."""
    source, target = (
        _ELSEWHERE.get(name) or Party(manifests.pod_template(name)["metadata"]["labels"])
        for name in (source, target)
    )
    policies = [each["spec"] for each in manifests.of_kind("NetworkPolicy")]
    may_leave = _passes(policies, "Egress", source, target, (port, protocol))
    return may_leave and _passes(policies, "Ingress", target, source, (port, protocol))


def _passes(policies, direction, pod, other, port):
    """A pod that no policy selects is open. Otherwise any one rule is enough."""
    binding = [
        policy
        for policy in policies
        if pod.labels and direction in policy["policyTypes"]
        if selects(policy["podSelector"], pod.labels)
    ]
    rules = [rule for policy in binding for rule in policy.get(direction.lower(), [])]
    return not binding or any(_admits(rule, other, port) for rule in rules)


def _admits(rule, other, port):
    peers = rule.get("to") or rule.get("from")
    ports = [(each["port"], each.get("protocol", "TCP")) for each in rule.get("ports", [])]
    return (not ports or port in ports) and (not peers or any(_is(peer, other) for peer in peers))


def _is(peer, party):
    [(kind, selector)] = peer.items()
    if kind == "namespaceSelector":
        return selects(selector, party.namespace_labels)
    assert kind == "podSelector", f"{kind} is not modelled"
    return party.labels is not None and selects(selector, party.labels)
