from .errors import InputError as InputError
from .reports.files import write_report as write_report
from .reports.protocol import Protocol as Protocol
from .reports.protocol import Tester as Tester
from .stats.estimate import Estimate as Estimate
from .tables.reader import read_table as read_table
from .workflows.examples import copy_examples as copy_examples
