"""Short guided lessons on the other pages' pictures."""

from explorer.ui.scenes.lessons import current_lesson, lesson_bar, lesson_list, lesson_step
from explorer.ui.visit import current

visit = current()
if lesson := current_lesson(visit):
    lesson_bar(visit, lesson)
    lesson_step(visit, lesson.steps[visit["step"] - 1])
else:
    lesson_list(visit)
