"""The bounds of the built-in learners, all proved but Adam's. The constants are for the algorithms as shipped."""

import functools

from arena import Theorem
from proofs_check.proofs import (
    banditron,
    batched_exp3,
    convex,
    exp3,
    exp4,
    folklore,
    full_information,
    gappletron,
    gaptron,
    linear,
    log_barrier,
    monitoring,
    newtron,
    ogd,
    ova_perceptron,
    perceptron,
    soba,
    squarecb,
    stochastic,
)

_D = {"D": "2*(B*X)^2"}
_GAPTRON = {"hinge": "(K*X)^2/(2*(K - 1))", "smooth_hinge": "2*K*X^2", "logistic": "K*X^2/log(2)"}
_LEAST = {"least": "exp(-sqrt(2)*alpha*B*X)/K"}
_FOLKLORE = {"c": "1/(2 + 2*B*X + log(K))", "R": "(1 + c*X^2/(2*ridge))/(4*c)*K*n*log(1 + c*X^2*T/(ridge*K*n))"}
_ADAM = {"alpha": (0.5, 0.1, 2.0), "beta1": (0.9, 0.5, 0.0), "beta2": (0.999, 0.9, 0.5, 0.1)}
_NO_NOISE = "sigma == 0"
_experts = functools.partial(Theorem, regret="external", feedback="full", holds="path", assumes=[_NO_NOISE])
_tsallis = functools.partial(Theorem, learner="tsallis_inf", told_horizon=False)
_convex = functools.partial(Theorem, regret="external", feedback="gradient", holds="path")

THEOREMS = (
    Theorem(
        name="perceptron", learner="perceptron", regret="surrogate", feedback="full", holds="path",
        bound="D + sqrt(L*D)", where=_D, lemmas=perceptron.LEMMAS,
    ),
    Theorem(
        name="ogd", learner="ogd", regret="convex", loss="own", feedback="full", holds="path",
        bound="B^2/(2*eta) + eta*X^2*T", parameters={"ball": "frobenius"}, lemmas=ogd.LEMMAS,
    ),
    Theorem(
        name="ogd_rows", learner="ogd", regret="convex", loss="own", ball="rows", feedback="full", holds="path",
        bound="K*B^2/(2*eta) + eta*X^2*T", parameters={"ball": "rows"}, lemmas=ogd.LEMMAS,
    ),
    Theorem(
        name="softmax", learner="softmax", regret="convex", loss="own",
        bound="B^2/(2*eta) + eta*X^2*T*(1/least - 1)/2", where=_LEAST,
        parameters={"project": True, "mix": False}, assumes=["gamma == 0"],
    ),
    Theorem(
        name="softmax_mixed", learner="softmax", regret="convex", loss="own",
        bound="B^2/(2*eta) + eta*X^2*T*(1 + K/gamma)/2", assumes=["gamma > 0"],
    ),
    Theorem(
        name="banditron", learner="banditron", regret="surrogate",
        bound="gamma*T + 3*max(K*D/gamma, sqrt(D*gamma*T)) + sqrt(K*D*L/gamma)", where=_D, assumes=["gamma <= 1/2"],
        lemmas=banditron.LEMMAS,
    ),
    Theorem(
        name="exp4", learner="exp4", regret="zero_one",
        bound="log(N)/eta + eta*K*T/2", parameters={"ix": False}, assumes=["gamma == 0"], lemmas=exp4.LEMMAS,
    ),
    Theorem(
        name="exp4_ix", learner="exp4", regret="zero_one", holds="high_probability",
        bound="(2*log(N) + log(2/delta))/eta + eta*K*T + log(2/delta)", parameters={"ix": True},
        assumes=["eta == 2*gamma"], lemmas=exp4.LEMMAS,
    ),
    Theorem(
        name="newtron", learner="newtron", regret="convex", loss="own",
        bound="ridge*B^2/2 + K*n*Lambda/(2*beta*pi) + excess*T",
        where=_LEAST | {
            "pi": "(1 - gamma)*least + gamma/K",
            "Lambda": "log(1 + 3*beta*X^2*T/(ridge*K*n))",
            "excess": "6*(B*X)^2*max(0, beta - (1 - gamma)*alpha*least)",
        },
        parameters={"diagonal": False}, assumes=["gamma <= 1/2"], lemmas=newtron.LEMMAS,
    ),
    Theorem(
        name="soba", learner="soba", regret="surrogate", loss="mixed_hinge:eta={h}",
        bound="a*h*B^2/(2 - h) + K^2*n*Lambda/(gamma*h*(2 - h)) + gamma*T",
        where={"h": "min(1, 2/(1 + 2*X*B))", "Lambda": "log(1 + 2*X^2*T/(a*K*n))"},
        parameters={"diagonal": False}, lemmas=soba.LEMMAS,
    ),
    Theorem(
        name="folklore_full", learner="folklore", regret="log_loss", loss="log", ball="rows", feedback="full",
        holds="path", bound="ridge*K*B^2 + R", where=_FOLKLORE, assumes=["gamma == 0"], lemmas=folklore.LEMMAS,
    ),
    Theorem(
        name="folklore", learner="folklore", regret="surrogate", loss="log",
        bound="K*(ridge*B^2 + R)/gamma + gamma*T", where=_FOLKLORE, lemmas=folklore.BANDIT,
    ),
    *(
        Theorem(
            name=f"gaptron_{loss}", learner="gaptron", regret="surrogate", loss="own",
            bound="B^2/(2*eta) + gamma*T*(K - 1)/K", where={"C": constant},
            parameters={"loss": loss}, assumes=["eta <= gamma/(2*C*K)"], lemmas=gaptron.BANDIT,
        )
        for loss, constant in _GAPTRON.items()
    ),
    *(
        Theorem(
            name=f"gaptron_{loss}_full", learner="gaptron", regret="surrogate", loss="own", feedback="full",
            holds="path", bound="B^2/(2*eta)", where={"C": constant},
            parameters={"loss": loss}, assumes=["gamma == 0", "eta <= 1/(2*C)"], lemmas=gaptron.FULL,
        )
        for loss, constant in _GAPTRON.items()
    ),
    Theorem(
        name="ova_perceptron", learner="ova_perceptron", regret="zero_one", adversary="oblivious",
        bound="(K - 1)*4*X^2/g^2", assumes=["g > 0"], lemmas=ova_perceptron.LEMMAS,
    ),
    Theorem(
        name="squarecb", learner="squarecb", regret="zero_one", adversary="realisable",
        bound="gamma*R/4 + 2*(K - 1)*T/gamma", where={"R": "ridge*B^2 + K*n*log(1 + X^2*T/(ridge*K*n))"},
        parameters={"oracle": "ridge", "schedule": "theorem"}, lemmas=squarecb.LEMMAS,
    ),
    *(
        Theorem(
            name=f"gappletron_{loss}_{feedback}", learner="gappletron", regret="surrogate", loss="own",
            feedback=feedback, bound="B^2/(2*eta) + gamma*T", where={"H": smoothness, "rho": domination},
            parameters={"loss": loss}, assumes=["eta <= gamma/(K*H*rho)"], lemmas=gappletron.LEMMAS,
        )
        for loss, smoothness in (("smooth_hinge", "4*X^2"), ("logistic", "X^2/log(2)"))
        for feedback, domination in (("bandit", "K"), ("revealing_action", "1"))
    ),
    Theorem(
        name="exp3", learner="exp3", regret="external",
        bound="span*(log(K)/eta + eta*K*T/2)", parameters={"ix": False}, assumes=["gamma == 0", _NO_NOISE],
        lemmas=exp3.LEMMAS,
    ),
    Theorem(
        name="exp3_ix", learner="exp3", regret="external", holds="high_probability",
        bound="span*((2*log(K) + log(2/delta))/eta + eta*K*T + log(2/delta))", parameters={"ix": True},
        assumes=["eta == 2*gamma", _NO_NOISE], lemmas=exp3.LEMMAS,
    ),
    Theorem(
        name="exp3_delayed", learner="exp3", regret="external", adversary="oblivious",
        bound="span*(log(K)/eta + eta*(K/2 + delay)*T)", parameters={"ix": False},
        assumes=["gamma == 0", _NO_NOISE], lemmas=exp3.DELAYED,
    ),
    Theorem(
        name="exp3g_revealing_action", learner="exp3g", regret="external", feedback="revealing_action",
        bound="span*(log(K)/eta + eta*T/(2*gamma) + gamma*T)", assumes=["K >= 3", _NO_NOISE], lemmas=exp3.GRAPH,
    ),
    _experts(
        name="hedge", learner="hedge", bound="span*(log(K)/eta + eta*T/8)", parameters={"schedule": "fixed"},
        lemmas=full_information.HEDGE,
    ),
    _experts(
        name="hedge_anytime", learner="hedge", bound="span*(log(K)/eta + eta/4)*sqrt(t)", told_horizon=False,
        parameters={"schedule": "anytime"}, lemmas=full_information.HEDGE,
    ),
    _experts(
        name="hedge_small_loss", learner="hedge", bound="(eta*M + span*log(K))/(1 - exp(-eta)) - M",
        where={"M": "L - low*T"}, parameters={"schedule": "small_loss"}, lemmas=full_information.SMALL_LOSS,
    ),
    _experts(name="ftl", learner="ftl", bound="span*changes", lemmas=full_information.LEADER),
    _experts(
        name="adahedge", learner="adahedge", bound="span*(1 + sqrt(1 + t*log(K)))", told_horizon=False,
        lemmas=full_information.ADAHEDGE,
    ),
    _experts(
        name="fixed_share", learner="fixed_share", regret="switching", bound="span*(A/eta + eta*T/8)",
        where={"s": "min(S, T - 1)", "A": "(s + 1)*log(K) - s*log(max(alpha, 1e-300)) - (T - 1 - s)*log(1 - alpha)"},
        assumes=["alpha <= 1/2", "min(s, 1) <= ceil(alpha)", _NO_NOISE], lemmas=full_information.FIXED_SHARE,
    ),
    _experts(
        name="blum_mansour", learner="blum_mansour", regret="swap", bound="span*(K*log(K)/eta + eta*T/8)",
        lemmas=full_information.SWAP,
    ),
    Theorem(
        name="ucb", learner="ucb", regret="pseudo", told_horizon=False,
        bound="sum(32*deviation^2*log(t)/gap + 4.29*gap)", assumes=["deviation^2 >= span^2/4 + sigma^2"],
        lemmas=stochastic.UCB,
    ),
    Theorem(
        name="thompson", learner="thompson", regret="pseudo", bound="C*span*sqrt((K - 1)*T*log(T))",
        parameters={"deviation": None}, assumes=[_NO_NOISE, "1/span > 0"], lemmas=stochastic.THOMPSON,
    ),
    _tsallis(
        name="tsallis_inf", regret="external", parameters={"reduced_variance": True}, assumes=["eta == 4", _NO_NOISE],
        bound="span*(2*sqrt((K - 1)*t) + sqrt(t)/2 + 14*K*log(t) + 0.75*sqrt(K) + 15)",
        lemmas=stochastic.TSALLIS_REDUCED,
    ),
    _tsallis(
        name="tsallis_inf_iid", regret="pseudo", parameters={"reduced_variance": True},
        bound="span^2*(sum((log(t) + 3)/gap) + 1/gap_min) + span*(28*K*log(t) + 1.5*sqrt(K) + 32)",
        assumes=["eta == 4", "best_arms == 1", _NO_NOISE], lemmas=stochastic.TSALLIS_REDUCED,
    ),
    _tsallis(
        name="tsallis_inf_plain", regret="external", parameters={"reduced_variance": False},
        bound="span*4*sqrt(K*t)", assumes=["eta == 2", _NO_NOISE], lemmas=stochastic.TSALLIS,
    ),
    Theorem(
        name="log_barrier", learner="log_barrier", regret="zero_one",
        bound="barrier*N*log(N*T) + log(N)/eta + eta*T + 1", assumes=["barrier >= 16"], lemmas=log_barrier.LEMMAS,
    ),
    Theorem(
        name="scrible", learner="scrible", regret="external",
        bound="theta*log(T)/eta + eta*d^2*T + 2", assumes=["eta*d <= 1/2"], lemmas=linear.SCRIBLE,
    ),
    *(
        Theorem(
            name=f"geometric_hedge_{explore}", learner="geometric_hedge", regret="external",
            bound="log(N)/eta + eta*d*T + 2*gamma*T", parameters={"explore": explore},
            assumes=[f"eta*{reach} <= gamma"], lemmas=linear.GEOMETRIC_HEDGE,
        )
        for explore, reach in (("spanner", "d^2"), ("design", "d"))
    ),
    Theorem(
        name="batched_exp3", learner="batched_exp3", regret="external", adversary="oblivious",
        bound="span*block*(log(K)/eta + eta*K*blocks/2) + cost*(blocks - 1)", where={"blocks": "ceil(T/block)"},
        assumes=[_NO_NOISE], lemmas=batched_exp3.LEMMAS,
    ),
    Theorem(
        name="forced_exploration", learner="forced_exploration", regret="external", feedback="partial",
        bound="log(N)/eta + eta*T*B^2/gamma + gamma*T*span", assumes=["exponent < 1", "eta*B <= gamma"],
        lemmas=monitoring.FORCED,
    ),
    Theorem(
        name="exploration_by_optimisation", learner="exploration_by_optimisation", regret="external",
        feedback="partial", bound="log(N)/eta + eta*objective", assumes=["exponent < 1"], lemmas=monitoring.OPTIMISED,
    ),
    _convex(
        name="gradient_descent", learner="gradient_descent", bound="U^2/(2*eta) + eta*V/2",
        parameters={"schedule": "constant"}, lemmas=convex.DESCENT,
    ),
    _convex(
        name="gradient_descent_anytime", learner="gradient_descent", bound="(D^2/(2*eta) + eta*G^2)*sqrt(T)",
        parameters={"schedule": "anytime", "project": True}, lemmas=convex.DESCENT,
    ),
    _convex(
        name="gradient_descent_strongly_convex", learner="gradient_descent", bound="G^2*(1 + log(T))/(2*curvature)",
        parameters={"schedule": "strongly_convex", "project": True}, assumes=["eta*curvature == 1"],
        lemmas=convex.DESCENT,
    ),
    _convex(
        name="adagrad", learner="adagrad", bound="(D^2/(2*eta) + eta)*sqrt(V)", parameters={"diagonal": False},
        lemmas=convex.ADAGRAD,
    ),
    _convex(
        name="adagrad_diagonal", learner="adagrad", bound="(D_inf^2/(2*eta) + eta)*V_1", parameters={"diagonal": True},
        lemmas=convex.ADAGRAD,
    ),
    _convex(
        name="coin_betting", learner="coin_betting", bound="G*(wealth + U*sqrt(T*log(1 + (2*T*U/wealth)^2)))",
        assumes=["curvature*(1 - constrained) == 0"], lemmas=convex.COIN_BETTING,
    ),
    _convex(  # Theorem 4.1 of Kingma and Ba, as published.
        name="adam", learner="adam", refuted=True, lemmas=convex.ADAM,
        bound="D^2*sqrt(T)*v_root/(2*alpha*(1 - beta1)) + alpha*(1 + beta1)*G_inf*V_1/((1 - beta1)*sqrt(1 - beta2)*"
        "(1 - gamma)^2) + n*D_inf^2*G_inf*sqrt(1 - beta2)/(2*alpha*(1 - beta1)*(1 - decay)^2)",
        where={"gamma": "beta1^2/sqrt(beta2)"}, parameters={"project": True},
        assumes=["gamma < 1", "0 < decay < 1", "epsilon == 0"], tunings=_ADAM | {"decay": (0.5, 0.9, 0.1)},
    ),
    _convex(
        name="amsgrad", learner="amsgrad", lemmas=convex.AMSGRAD,
        bound="(D_inf^2*sqrt(T)*v_root/alpha + alpha*(1 + beta1)*momenta)/(2*(1 - beta1))",
        parameters={"project": True}, assumes=["decay == 1"], tunings=_ADAM,
    ),
)  # fmt: skip
