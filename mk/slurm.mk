# examples/slurm on a one-node cluster of its own. Only `make test-slurm` installs Slurm.
.PHONY: test-slurm

# The cluster has a network to itself, with nothing but loopback, and its host is called localhost.
# Slurm resolves no name on a host whose only address is 127.0.0.1, hence the second.
ISOLATED := unshare --net --uts $(if $(filter 0,$(shell id -u)),,--map-current-user --keep-caps)
LOOPBACK := ip link set lo up && ip address add 127.0.0.2/8 dev lo && hostname localhost

test-slurm: all need-test need-demo need-slurm
	PATH="$$PATH:/usr/sbin" $(ISOLATED) sh -c '$(LOOPBACK) && $(PYTHON) -m pytest -q tests/slurm'
