"""The standard's terms in both languages."""

from konsilium.language import Phrase

METRIC_NAMES = {
    "auc": Phrase("AUC ROC", "AUC ROC"),
    "sensitivity": Phrase("Sensitivity", "Чувствительность"),
    "specificity": Phrase("Specificity", "Специфичность"),
    "accuracy": Phrase("Accuracy", "Общая точность"),
    "ppv": Phrase("PPV", "ПЦПР"),
    "npv": Phrase("NPV", "ПЦОР"),
    "lr_positive": Phrase("LR+", "ОППР"),
    "lr_negative": Phrase("LR−", "ОПОР"),
    "fpr": Phrase("False positive rate", "Частота ложных срабатываний"),
    "f1": Phrase("F1", "F-мера"),
    "agreement": Phrase("Diagnosis agreement", "Совпадение диагнозов"),
}
SHORT_NAMES = METRIC_NAMES | {
    "auc": Phrase("AUC", "AUC"),
    "sensitivity": Phrase("Se", "Чв"),
    "specificity": Phrase("Sp", "Сп"),
    "accuracy": Phrase("Accuracy", "Точность"),
    "fpr": Phrase("FPR", "ЧЛС"),
}
STAGE_NAMES = {
    "creation": Phrase("creation", "создание алгоритма"),
    "internal": Phrase("internal testing", "внутреннее тестирование"),
    "external": Phrase("external testing", "внешнее тестирование"),
    "monitoring": Phrase("monitoring", "мониторинг"),
}
SAMPLING_NAMES = {
    "consecutive": Phrase("consecutive", "последовательная (сплошная)"),
    "random": Phrase("random", "случайная"),
    "systematic": Phrase("systematic", "систематическая"),
    "cluster": Phrase("cluster", "кластерная"),
    "quota": Phrase("quota", "квотная"),
    "convenience": Phrase("convenience", "выборка удобства"),
    "volunteer": Phrase("volunteers", "выборка добровольцев"),
    "separate": Phrase("classes sampled apart", "классы набраны раздельно"),
}
CRITERION_NAMES = {
    "youden": Phrase("Youden's index", "критерий Юдена"),
    "balance": Phrase("balance of Se and Sp", "баланс Чв и Сп"),
    "max-sensitivity": Phrase("fewest type II errors", "минимум ошибки II рода"),
    "max-specificity": Phrase("fewest type I errors", "минимум ошибки I рода"),
}
PURPOSE_NAMES = {
    "detection": Phrase("finding the ill (7.2.4)", "выявление больных (7.2.4)"),
    "screening": Phrase("finding the healthy (7.2.5)", "выявление здоровых (7.2.5)"),
}
BAND_NAMES = {
    "unacceptable": Phrase("unacceptable", "неприемлемое"),
    "promising": Phrase("promising", "перспективное"),
    "acceptable": Phrase("acceptable", "приемлемое"),
}
STATUS_NAMES = {
    "confirmed": Phrase("confirmed", "подтверждено"),
    "reached": Phrase("reached", "достигнуто"),
    "missed": Phrase("missed", "не достигнуто"),
}
OUTCOME_NAMES = {
    True: Phrase("pass", "пройдено"),
    False: Phrase("no pass", "не пройдено"),
    None: Phrase("no verdict", "без заключения"),
}
