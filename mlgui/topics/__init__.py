"""The registry. A new topic is a package here and a line in TOPICS."""

from mlgui.base.messages import InputError, msg
from mlgui.contract.scene import AnyScene
from mlgui.contract.topic import Topic
from mlgui.topics import (
    anomaly,
    debug,
    descent,
    diagnostics,
    digits,
    kmeans,
    logistic,
    mapreduce,
    metrics,
    network,
    ocr,
    pca,
    polynomial,
    recommender,
    spam,
    stochastic,
    svm,
)

TOPICS = (
    descent.TOPIC,
    polynomial.TOPIC,
    logistic.TOPIC,
    network.TOPIC,
    digits.TOPIC,
    svm.TOPIC,
    diagnostics.TOPIC,
    metrics.TOPIC,
    spam.TOPIC,
    kmeans.TOPIC,
    pca.TOPIC,
    anomaly.TOPIC,
    recommender.TOPIC,
    stochastic.TOPIC,
    mapreduce.TOPIC,
    ocr.TOPIC,
    debug.TOPIC,
)


def find_topic(topic_id: str) -> Topic:
    topics = {topic.id: topic for topic in TOPICS}
    if topic_id not in topics:
        raise InputError(
            msg("There is no topic “{name}”. The topics are: {ids}.", name=topic_id, ids=[*topics])
        )
    return topics[topic_id]


def find_scene(topic_id: str, scene_id: str) -> AnyScene:
    return find_topic(topic_id).get_scene(scene_id)
