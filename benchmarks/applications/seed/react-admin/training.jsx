// The training centre: filter sidebar, tabbed pages, notes, row and bulk buttons, a plain list, and a form beside a list.
import { Box, Card, CardContent, Typography } from "@mui/material";
import {
  AutocompleteInput, BooleanField, BooleanInput, BulkDeleteButton, BulkUpdateButton, CheckboxGroupInput, Create, CreateBase,
  DataTable, DateField, DateInput, DeleteButton, Edit, EditButton, EmailField, FilterList, FilterListItem, FilterLiveSearch,
  Form, Labeled, List, NumberField, NumberInput, RadioButtonGroupInput, ReferenceField, ReferenceInput, ReferenceManyField,
  SaveButton, SearchInput, SelectArrayInput, SelectInput, Show, SimpleForm, SimpleList, SimpleShowLayout, TabbedForm,
  TabbedShowLayout, TextArrayField, TextField, TextInput, UpdateButton, email, minValue, required, useRecordContext,
} from "react-admin";

const subjects = ["Communication", "Computing", "Management", "Safety"];
const levels = ["Beginner", "Intermediate", "Advanced"];
const states = ["Planned", "Open", "Closed"];
const statuses = ["Pending", "Confirmed", "Waiting list", "Cancelled"];
const euros = { style: "currency", currency: "EUR" };
const search = <SearchInput source="q" alwaysOn />;

const Facet = ({ label, source, values }) => (
  <FilterList label={label} icon={null}>
    {values.map((value) => <FilterListItem key={value} label={value} value={{ [source]: value }} />)}
  </FilterList>
);

const courseFilters = (
  <Card sx={{ order: -1, mr: 2, mt: 8, width: 200, flexShrink: 0 }}>
    <CardContent>
      <FilterLiveSearch />
      <Facet label="Subject" source="subject" values={subjects} />
      <Facet label="Level" source="level" values={levels} />
      <Facet label="State" source="state" values={states} />
    </CardContent>
  </Card>
);

const CourseList = () => (
  <List aside={courseFilters}>
    <DataTable>
      <DataTable.Col source="name" />
      <DataTable.Col source="trainer_id"><ReferenceField source="trainer_id" reference="trainers" link="show" /></DataTable.Col>
      <DataTable.Col source="start_date" field={DateField} />
      <DataTable.NumberCol source="fee" options={euros} />
      <DataTable.Col source="state" />
    </DataTable>
  </List>
);

// Its key changes with the number of notes, which empties the box after each one.
const NewNote = ({ courseId }) => (
  <CreateBase resource="notes" record={{ course_id: courseId }} redirect={false}>
    <Form>
      <TextInput source="text" label="Add a note" multiline validate={required()} />
      <SaveButton label="Add this note" />
    </Form>
  </CreateBase>
);

const CourseNotes = () => {
  const course = useRecordContext();
  const notes = ({ total }) => (
    <>
      <DataTable bulkActionButtons={false} rowClick={false}>
        <DataTable.Col source="text" label="Note" />
        <DataTable.Col><DeleteButton mutationMode="pessimistic" redirect={false} /></DataTable.Col>
      </DataTable>
      <NewNote key={total} courseId={course.id} />
    </>
  );
  return <ReferenceManyField reference="notes" target="course_id" render={notes} />;
};

const CourseShow = () => (
  <Show>
    <TabbedShowLayout>
      <TabbedShowLayout.Tab label="Summary">
        <TextField source="name" />
        <TextField source="subject" />
        <TextField source="level" />
        <NumberField source="fee" options={euros} />
        <TextField source="state" />
        <TextField source="outline" />
      </TabbedShowLayout.Tab>
      <TabbedShowLayout.Tab label="Schedule" path="schedule">
        <ReferenceField source="trainer_id" reference="trainers" link="show" />
        <ReferenceField source="room_id" reference="rooms" />
        <DateField source="start_date" />
        <TextArrayField source="days" />
      </TabbedShowLayout.Tab>
      <TabbedShowLayout.Tab label="Bookings" path="bookings">
        <ReferenceManyField label={false} reference="bookings" target="course_id">
          <SimpleList primaryText="%{name}" tertiaryText="%{status}" />
        </ReferenceManyField>
      </TabbedShowLayout.Tab>
      <TabbedShowLayout.Tab label="Notes" path="notes">
        <CourseNotes />
      </TabbedShowLayout.Tab>
    </TabbedShowLayout>
  </Show>
);

const courseForm = (
  <TabbedForm>
    <TabbedForm.Tab label="Summary">
      <TextInput source="name" validate={required()} />
      <SelectInput source="subject" choices={subjects} />
      <RadioButtonGroupInput source="level" choices={levels} />
      <NumberInput source="fee" validate={minValue(0)} />
      <RadioButtonGroupInput source="state" choices={states} defaultValue="Planned" />
      <TextInput source="outline" multiline />
    </TabbedForm.Tab>
    <TabbedForm.Tab label="Schedule" path="schedule">
      <ReferenceInput source="trainer_id" reference="trainers" />
      <ReferenceInput source="room_id" reference="rooms"><SelectInput /></ReferenceInput>
      <DateInput source="start_date" />
      <CheckboxGroupInput source="days" choices={["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]} />
    </TabbedForm.Tab>
  </TabbedForm>
);

export const courses = {
  list: CourseList,
  show: CourseShow,
  edit: <Edit mutationMode="pessimistic" redirect="show">{courseForm}</Edit>,
  create: <Create redirect="show">{courseForm}</Create>,
};

const bookingFilters = [search, <ReferenceInput source="course_id" reference="courses" />, <SelectInput source="status" choices={statuses} />];

const bookingActions = (
  <>
    <BulkUpdateButton label="Mark as paid" data={{ paid: true }} mutationMode="pessimistic" />
    <BulkDeleteButton mutationMode="pessimistic" />
  </>
);

const BookingDetails = () => (
  <Box sx={{ display: "flex", gap: 4 }}>
    <Labeled><TextField source="meal" /></Labeled>
    <Labeled><TextField source="requests" /></Labeled>
  </Box>
);

const BookingButtons = () => {
  const { status } = useRecordContext();
  return (
    <>
      <EditButton />
      {status === "Pending" && <UpdateButton label="Confirm" data={{ status: "Confirmed" }} />}
      {status !== "Cancelled" && <UpdateButton label="Cancel" data={{ status: "Cancelled" }} mutationMode="pessimistic" />}
    </>
  );
};

const BookingList = () => (
  <List filters={bookingFilters}>
    <DataTable bulkActionButtons={bookingActions} expand={BookingDetails} rowClick="expand">
      <DataTable.Col source="name" label="Attendee" />
      <DataTable.Col source="course_id"><ReferenceField source="course_id" reference="courses" link="show" /></DataTable.Col>
      <DataTable.Col source="status" />
      <DataTable.Col source="paid" field={BooleanField} />
      <DataTable.Col><BookingButtons /></DataTable.Col>
    </DataTable>
  </List>
);

const bookingForm = (
  <SimpleForm>
    <TextInput source="name" label="Attendee" validate={required()} />
    <ReferenceInput source="course_id" reference="courses"><AutocompleteInput validate={required()} /></ReferenceInput>
    <SelectInput source="status" choices={statuses} defaultValue="Pending" validate={required()} />
    <BooleanInput source="paid" />
    <RadioButtonGroupInput source="meal" choices={["Standard", "Vegetarian", "Vegan"]} defaultValue="Standard" />
    <TextInput source="requests" multiline />
  </SimpleForm>
);

export const bookings = {
  list: BookingList,
  edit: <Edit mutationMode="pessimistic">{bookingForm}</Edit>,
  create: <Create redirect="list">{bookingForm}</Create>,
};

const TrainerList = () => (
  <List filters={[search]} sort={{ field: "name", order: "ASC" }}>
    <SimpleList primaryText="%{name}" secondaryText="%{email}" tertiaryText="%{employment}" rowClick="show" />
  </List>
);

const TrainerShow = () => (
  <Show>
    <SimpleShowLayout>
      <TextField source="name" />
      <EmailField source="email" />
      <TextField source="mobile" />
      <TextField source="employment" />
      <NumberField source="day_rate" options={euros} />
      <TextArrayField source="languages" />
      <TextField source="biography" />
      <ReferenceManyField label="Courses" reference="courses" target="trainer_id">
        <SimpleList primaryText="%{name}" tertiaryText="%{state}" rowClick="show" />
      </ReferenceManyField>
    </SimpleShowLayout>
  </Show>
);

const trainerForm = (
  <SimpleForm>
    <TextInput source="name" validate={required()} />
    <TextInput source="email" validate={email()} />
    <TextInput source="mobile" />
    <RadioButtonGroupInput source="employment" choices={["Staff", "Freelance"]} />
    <NumberInput source="day_rate" validate={minValue(0)} />
    <SelectArrayInput source="languages" choices={["English", "French", "German", "Spanish"]} />
    <TextInput source="biography" multiline />
  </SimpleForm>
);

export const trainers = {
  list: TrainerList,
  show: TrainerShow,
  edit: <Edit mutationMode="pessimistic" redirect="show">{trainerForm}</Edit>,
  create: <Create redirect="show">{trainerForm}</Create>,
};

const roomForm = (
  <SimpleForm>
    <TextInput source="name" validate={required()} />
    <SelectInput source="floor" choices={["Ground", "First", "Second"]} />
    <NumberInput source="seats" validate={minValue(1)} />
    <CheckboxGroupInput source="equipment" choices={["Flip chart", "Hearing loop", "Projector", "Video link"]} />
    <BooleanInput source="step_free" label="Step-free access" />
  </SimpleForm>
);

const newRoom = (
  <Card sx={{ ml: 2, mt: 8, width: 300, flexShrink: 0 }}>
    <Typography variant="h6" sx={{ px: 2, pt: 2 }}>New room</Typography>
    <CreateBase redirect="edit">{roomForm}</CreateBase>
  </Card>
);

const RoomList = () => (
  <List aside={newRoom}>
    <DataTable bulkActionButtons={false}>
      <DataTable.Col source="name" />
      <DataTable.Col source="floor" />
      <DataTable.NumberCol source="seats" />
      <DataTable.Col source="equipment" field={TextArrayField} disableSort />
      <DataTable.Col><DeleteButton mutationMode="pessimistic" /></DataTable.Col>
    </DataTable>
  </List>
);

export const rooms = { list: RoomList, edit: <Edit>{roomForm}</Edit> };
