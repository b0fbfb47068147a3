"""The course's settings. nbgrader and `autograder` both read this file."""

from autograder.nbgrader_plugin import plug_in

c = get_config()
plug_in(c, __file__)

c.CourseDirectory.course_id = "lasso-lab"

c.Autograder.language = "en"
c.Autograder.timezone = "UTC"

# Late work loses this share of its mark for each day started after the grace period.
c.Autograder.late_grace_minutes = 0
c.Autograder.late_share_per_day = 0.0
c.Autograder.late_share_cap = 1.0

# The exchange is the folder exchange/ beside this file. On a shared server, point it elsewhere:
# c.Exchange.root = "/srv/nbgrader/exchange"
